package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

const (
	officeGroups = 10
	officeSkills = 30
)

// shape is how large an office is in each of the ways that a cost could follow.
type shape struct{ people, waiting, rules, closed int }

// office is a workspace of any shape with any options, in which everyone is full. Unlike a team's, its assignments
// are not audited, since nothing short of the engine could say whom most mixes of options should pick.
type office struct {
	*conn
	shape
	id, key string // of its workspace
	random  *rand.Rand
	file    engine.Workspace
	// dress holds what the options do to each new ticket.
	dress []func(*engine.Ticket)
	// Its tickets are numbered in order of arrival, and those before oldest are closed.
	made, oldest int
	offer        engine.Item    // the one that is answered next
	mail         scheduler.Mail // the one that is recorded next
	// other is a connection that a chore has made with dial, for another caller.
	other *conn
	dial  func(key string) *conn
	// rootKey is the server's.
	rootKey string
	// background has what a chore leaves running while it is timed.
	background sync.WaitGroup
	// send is nil until bench.addWorker is called.
	send func(engine.Command) scheduler.Result
}

func named(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

func officeTicket(n int) string { return fmt.Sprintf("t%07d", n) }

func (b *bench) office(s *site, seed uint64, size shape, options ...option) *office {
	w := b.newWorkspace(s)
	o := &office{conn: b.dial(w), id: w.id, key: w.key, shape: size, random: rand.New(rand.NewPCG(seed, 0))}
	o.rootKey, o.dial = s.Key, func(key string) *conn { return b.dial(workspace{w.id, w.url, key}) }
	groups := named("g", officeGroups)
	o.file = engine.Workspace{
		Groups: groups,
		Types: []engine.Type{{ID: "request", Statuses: []string{"new", "resolved"}, Done: []string{"resolved"}, Stages: []string{"check"}, Fields: []engine.Field{
			{ID: "skills", Kind: engine.FieldMultiselect, Options: named("s", officeSkills)},
			{ID: "customer", Kind: engine.FieldText}, {ID: "authors", Kind: engine.FieldText}, {ID: "amount", Kind: engine.FieldNumber},
		}}},
		Rules:  []engine.Rule{{ID: "main", Type: "request", Groups: groups, Statuses: []string{"new"}, MaxActive: new(capacity)}},
		Agents: []engine.Agent{{ID: "bot", Kind: engine.AgentTemporal, Workflow: "Draft", TaskQueue: "bots"}},
	}
	for i, id := range named("p", size.people) {
		o.file.People = append(o.file.People, engine.Person{
			ID: id, Groups: engine.Set(groups[i%officeGroups:][:1]), Presence: engine.Set(engine.Online), Ready: engine.Set(true),
		})
	}
	for _, option := range options {
		option.apply(o)
	}
	// The further rules come first, each for a group of its own.
	for _, id := range named("other", max(size.rules-1, 0)) {
		other := *o.rule()
		other.ID, other.Groups = id, []string{id}
		o.file.Groups, o.file.Rules = append(o.file.Groups, id), slices.Insert(o.file.Rules, 0, other)
	}
	o.apply(o.file)
	for batch := range slices.Chunk(make([]engine.Ticket, size.closed), min(size.people, engine.MaxBatch)) {
		o.arrive(len(batch))
		for i := range batch {
			batch[i] = engine.Ticket{ID: officeTicket(o.oldest), Status: engine.Set("resolved")}
			o.oldest++
		}
		o.post("/v1/tickets/batch", engine.Put{Tickets: batch})
	}
	o.arrive(size.people*capacity + size.waiting)
	return o
}

// rule returns the one that assigns.
func (o *office) rule() *engine.Rule {
	return &o.file.Rules[slices.IndexFunc(o.file.Rules, func(r engine.Rule) bool { return r.ID == "main" })]
}

func (o *office) anyone() string { return fmt.Sprint("p", o.random.IntN(o.people)) }

func (o *office) ticket() engine.Ticket {
	t := engine.Ticket{
		ID: officeTicket(o.made), Type: engine.Set("request"), Group: engine.Set(fmt.Sprint("g", o.made%officeGroups)),
		Title:  engine.Set(fmt.Sprint([]string{"Refund", "Wrong size", "Late delivery"}[o.made%3], " for order ", o.made)),
		Fields: engine.Set(engine.Fields{"customer": fmt.Sprint("c", o.random.IntN(50_000)), "amount": o.random.IntN(1000)}),
	}
	for _, dress := range o.dress {
		dress(&t)
	}
	o.made++
	return t
}

func (o *office) arrive(n int) {
	for batch := range slices.Chunk(make([]engine.Ticket, n), engine.MaxBatch) {
		for i := range batch {
			batch[i] = o.ticket()
		}
		o.post("/v1/tickets/batch", engine.Put{Tickets: batch})
	}
}

func (o *office) patch(path string, body any) {
	must(o.call(http.MethodPatch, path, must(json.Marshal(body))))
}

// newest returns the path of the ticket that came last.
func (o *office) newest() string { return "/v1/tickets/" + officeTicket(o.made-1) }

// race returns the times of the same work in two offices. They take turns, so that noise falls on both alike.
func (b *bench) race(small, large *office, n int, work chore) (inSmall, inLarge samples) {
	var all [2]samples
	for i := range n {
		check(b.ctx.Err())
		for side, o := range []*office{small, large} {
			if work.prepare != nil {
				work.prepare(o, i)
			}
			all[side] = append(all[side], timed(func() { work.do(o, i) }))
			o.background.Wait()
		}
	}
	slices.Sort(all[0])
	slices.Sort(all[1])
	return all[0], all[1]
}
