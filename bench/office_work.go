package main

import (
	"fmt"
	"net/http"

	"github.com/allot/allot/engine"
)

// chore is one command or read in an office. It is called with 0, 1, 2 and so on.
type chore struct {
	name string
	do   func(o *office, i int)
}

func reading(name string, path func(*office) string) chore {
	return chore{name, func(o *office, _ int) { o.get(path(o)) }}
}

func readingAt(name, path string) chore { return reading(name, func(*office) string { return path }) }

var (
	creating = chore{"create", func(o *office, _ int) { o.post("/v1/tickets", o.ticket()) }}
	closing  = chore{"close", func(o *office, _ int) {
		check(o.resolve(officeTicket(o.oldest)))
		o.oldest++
	}}
	editing  = chore{"edit a title", func(o *office, i int) { o.patch(o.newest(), engine.Ticket{Title: engine.Set(fmt.Sprint("Edit ", i))}) }}
	toggling = chore{"toggle `ready`", func(o *office, i int) { o.patch("/v1/people/p1", engine.Person{Ready: engine.Set(i%2 == 1)}) }}
	beating  = chore{"heartbeat", func(o *office, _ int) { o.post("/v1/people/p1/heartbeat", struct{}{}) }}

	listing         = readingAt("list 100 tickets", "/v1/tickets?limit=100")
	listingByGroup  = readingAt("list a group's tickets", "/v1/tickets?state=open&group=g7")
	listingByPerson = readingAt("list a person's tickets", "/v1/tickets?state=open&assignee=p7")
	listingByStatus = readingAt("list by status", "/v1/tickets?status=new")
	lastOfQueue     = reading("the last page of a queue", func(o *office) string { return fmt.Sprint("/v1/queues/main?offset=", max(o.waiting-100, 0)) })
)

// everyChore lists the commands and reads whose answers do not grow with an office. An explanation has a line for
// each person, a report one for each group, and the queues one for each rule; those are timed too.
var everyChore = []chore{
	creating, closing, editing, toggling, beating,
	{"change a priority", func(o *office, i int) {
		o.patch(o.newest(), engine.Ticket{Priority: engine.Set(engine.Priorities[i%5])})
	}},
	{"override and return", func(o *office, _ int) {
		o.post(o.newest()+"/override", engine.Override{Assignee: o.anyone()})
		o.post(o.newest()+"/override", engine.Override{})
	}},
	{"transfer to a group", func(o *office, i int) {
		o.post(o.newest()+"/override", engine.Override{Assignee: o.anyone()})
		o.post(o.newest()+"/transfer", engine.Transfer{Group: fmt.Sprint("g", (o.made+i%2)%officeGroups)})
	}},
	{"run a stage", func(o *office, _ int) {
		o.post(o.newest()+"/stages/check/activate", struct{}{})
		o.post(o.newest()+"/stages/check/complete", struct{}{})
	}},
	{"create and delete", func(o *office, _ int) {
		t := o.ticket()
		o.post("/v1/tickets", t)
		must(o.call(http.MethodDelete, "/v1/tickets/"+t.ID, nil))
		o.made--
	}},
	{"release", func(o *office, _ int) { o.post("/v1/people/"+o.anyone()+"/release", struct{}{}) }},
	{"pull the next", func(o *office, _ int) { o.post("/v1/people/"+o.anyone()+"/next", struct{}{}) }},
	{"rename a person", func(o *office, i int) {
		o.patch("/v1/people/p2", engine.Person{Name: engine.Set(fmt.Sprint("Name ", i))})
	}},
	listing, listingByGroup, listingByPerson, listingByStatus, lastOfQueue,
	reading("read a ticket", (*office).newest),
	reading("explain", func(o *office) string { return o.newest() + "/explain" }),
	reading("read a timeline", func(o *office) string { return "/v1/tickets/" + officeTicket(o.oldest) + "/timeline" }),
	readingAt("search", "/v1/tickets?search=refund"),
	readingAt("list people", "/v1/people"),
	readingAt("read a feed", "/v1/people/p3/feed?newest=true&limit=10"),
	readingAt("read events", "/v1/events?newest=true"),
	readingAt("sum up the queues", "/v1/queues"),
	{"close, toggle `ready` and sum up the queues", func(o *office, i int) {
		closing.do(o, i)
		toggling.do(o, i)
		o.get("/v1/queues")
	}},
	readingAt("stats", "/v1/stats"),
	readingAt("list the stranded", "/v1/stranded?limit=10"),
	readingAt("list the due", "/v1/due?limit=10"),
	readingAt("report", "/v1/report?by=group"),
}
