package main

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// chore is one command or read in an office. It is called with 0, 1, 2 and so on.
type chore struct {
	name string
	// prepare may be nil. It runs before each do, and is not timed.
	prepare, do func(o *office, i int)
}

func reading(name string, path func(*office) string) chore {
	return chore{name: name, do: func(o *office, _ int) { o.get(path(o)) }}
}

func readingAt(name, path string) chore { return reading(name, func(*office) string { return path }) }

var (
	creating = chore{name: "create", do: func(o *office, _ int) { o.post("/v1/tickets", o.ticket()) }}
	closing  = chore{name: "close", do: func(o *office, _ int) {
		check(o.resolve(officeTicket(o.oldest)))
		o.oldest++
	}}
	editing  = chore{name: "edit a title", do: func(o *office, i int) { o.patch(o.newest(), engine.Ticket{Title: engine.Set(fmt.Sprint("Edit ", i))}) }}
	toggling = chore{name: "toggle `ready`", do: func(o *office, i int) { o.patch("/v1/people/p1", engine.Person{Ready: engine.Set(i%2 == 1)}) }}
	beating  = chore{name: "heartbeat", do: func(o *office, _ int) { o.post("/v1/people/p1/heartbeat", struct{}{}) }}

	listing         = readingAt("list 100 tickets", "/v1/tickets?limit=100")
	listingByGroup  = readingAt("list a group's tickets", "/v1/tickets?state=open&group=g7")
	listingByPerson = readingAt("list a person's tickets", "/v1/tickets?state=open&assignee=p7")
	listingByStatus = readingAt("list by status", "/v1/tickets?status=new")
	lastOfQueue     = reading("the last page of a queue", func(o *office) string { return fmt.Sprint("/v1/queues/main?offset=", max(o.waiting-100, 0)) })
)

// answering accepts or declines an offer. It is one of the main rule's if that makes any, and otherwise the side team's.
func answering(how string) chore {
	return chore{
		name: how + " an offer",
		prepare: func(o *office, i int) {
			held := decode[client.Items](o.get(fmt.Sprint("/v1/people/p", 20+i, "/items"))).Items
			if at := slices.IndexFunc(held, func(it engine.Item) bool { return it.OfferedTo != "" }); at >= 0 {
				o.offer = held[at]
				return
			}
			ticket := engine.Ticket{ID: fmt.Sprint(how, i), Type: engine.Set("request"), Group: engine.Set("side")}
			o.offer = decode[engine.Item](o.post("/v1/tickets", ticket))
		},
		do: func(o *office, _ int) {
			o.post("/v1/tickets/"+o.offer.ID+"/"+how, engine.Respond{Person: o.offer.OfferedTo})
		},
	}
}

// dailyChores are the commands and reads of a desk's day. Few of their answers grow with an office: an explanation has a
// line for each person, a report one for each group, and the queues one for each rule.
var dailyChores = []chore{
	creating, closing, editing, toggling, beating,
	{name: "set a presence", do: func(o *office, i int) {
		o.post("/v1/people/p5/presence", engine.SetPresence{Presence: engine.Set([]engine.Presence{engine.Away, engine.Online}[i%2])})
	}},
	{name: "a batch of ten", do: func(o *office, _ int) { o.arrive(10) }},
	{name: "change a priority", do: func(o *office, i int) {
		o.patch(o.newest(), engine.Ticket{Priority: engine.Set(engine.Priorities[i%5])})
	}},
	{name: "override and return", do: func(o *office, _ int) {
		o.post(o.newest()+"/override", engine.Override{Assignee: o.anyone()})
		o.post(o.newest()+"/override", engine.Override{})
	}},
	{name: "transfer to a group", do: func(o *office, i int) {
		o.post(o.newest()+"/override", engine.Override{Assignee: o.anyone()})
		o.post(o.newest()+"/transfer", engine.Transfer{Group: fmt.Sprint("g", (o.made+i%2)%officeGroups)})
	}},
	{name: "run a stage", do: func(o *office, _ int) {
		o.post(o.newest()+"/stages/check/activate", struct{}{})
		o.post(o.newest()+"/stages/check/complete", struct{}{})
	}},
	{name: "cancel a stage", do: func(o *office, _ int) {
		o.post(o.newest()+"/stages/check/activate", struct{}{})
		o.post(o.newest()+"/stages/check/cancel", struct{}{})
	}},
	reading("read a stage", func(o *office) string { return o.newest() + "/stages/check" }),
	{name: "create and delete", do: func(o *office, _ int) {
		t := o.ticket()
		o.post("/v1/tickets", t)
		must(o.call(http.MethodDelete, "/v1/tickets/"+t.ID, nil))
		o.made--
	}},
	{name: "reopen", do: func(o *office, i int) {
		o.patch("/v1/tickets/"+officeTicket(i), engine.Ticket{Status: engine.Set("new")})
	}},
	answering("accept"), answering("decline"),
	{
		name: "release",
		prepare: func(o *office, i int) { // so that they hold something
			o.post(o.newest()+"/override", engine.Override{Assignee: fmt.Sprint("p", i)})
		},
		do: func(o *office, i int) { o.post(fmt.Sprint("/v1/people/p", i, "/release"), struct{}{}) },
	},
	{name: "pull the next", do: func(o *office, _ int) { o.post("/v1/people/"+o.anyone()+"/next", struct{}{}) }},
	{name: "rename a person", do: func(o *office, i int) {
		o.patch("/v1/people/p2", engine.Person{Name: engine.Set(fmt.Sprint("Name ", i))})
	}},
	listing, listingByGroup, listingByPerson, listingByStatus, lastOfQueue,
	reading("read a ticket", (*office).newest),
	reading("explain", func(o *office) string { return o.newest() + "/explain" }),
	reading("read a timeline", func(o *office) string { return "/v1/tickets/" + officeTicket(o.oldest) + "/timeline" }),
	readingAt("search", "/v1/tickets?search=refund"),
	readingAt("list people", "/v1/people"),
	readingAt("the last page of people", "/v1/people?after=p98&limit=10"),
	readingAt("read a person", "/v1/people/p3"),
	readingAt("list what a person holds", "/v1/people/side/items?limit=5"),
	{
		name: "read a feed",
		prepare: func(o *office, _ int) { // so that it has the same length
			o.post(o.newest()+"/override", engine.Override{Assignee: "p3"})
			o.post(o.newest()+"/override", engine.Override{})
		},
		do: func(o *office, _ int) { o.get("/v1/people/p3/feed?newest=true&limit=10") },
	},
	reading("list a ticket's stages", func(o *office) string { return o.newest() + "/stages" }),
	readingAt("read the audit trail", "/v1/audit?limit=10"),
	readingAt("list the unrouted", "/v1/unrouted?limit=10"),
	readingAt("read events", "/v1/events?newest=true"),
	readingAt("sum up the queues", "/v1/queues"),
	{name: "close, toggle `ready` and sum up the queues", do: func(o *office, i int) {
		closing.do(o, i)
		toggling.do(o, i)
		o.get("/v1/queues")
	}},
	readingAt("stats", "/v1/stats"),
	readingAt("list the stranded", "/v1/stranded?limit=10"),
	readingAt("list the due", "/v1/due?limit=10"),
	readingAt("report", "/v1/report?by=group"),
}
