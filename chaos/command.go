package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// command is one thing that a client does. It can be sent any number of times.
type command struct {
	check.Ack
	send sender
}

// sender makes one attempt. It returns the item if the answer names one.
type sender func(ctx context.Context, api *client.Client) (engine.Item, error)

// draw is what the next command is made from.
type draw struct {
	*rand.Rand
	*traffic
	number int64
	// mark is the command's idempotency key. It also travels in a title, a name, a note or an
	// output, so that the checker can count the command's effects in the event log.
	mark string
}

// choice is a kind of command. Its make returns nil when there is nothing to act on.
type choice struct {
	weight int
	make   func(draw) *command
}

func (d draw) choose(menu []choice) *command {
	total := 0
	for _, c := range menu {
		total += c.weight
	}
	for {
		roll := d.IntN(total)
		for _, c := range menu {
			if roll -= c.weight; roll >= 0 {
				continue
			}
			if made := c.make(d); made != nil {
				made.Mark = d.mark
				return made
			}
			break
		}
	}
}

// crowd is about how many tickets are open at a time: more than the people can hold.
const crowd = 130

// crowded makes arrivals and departures each likelier on their own side of crowd.
func (d draw) crowded() bool { return d.observer.openTickets() > crowd/2+d.IntN(crowd) }

func isFilm(id string) bool   { return strings.HasPrefix(id, "film/") }
func isOrphan(id string) bool { return strings.HasPrefix(id, "orphan/") }

func (d draw) person() string { return personID(d.IntN(headcount)) }

func (d draw) newTicket() engine.Ticket {
	kind, group := pick(d.Rand, "question", "question", "incident", "incident", "film"), pick(d.Rand, supportGroups...)
	if kind == "film" {
		group = "studio"
	}
	t := engine.Ticket{
		ID: fmt.Sprintf("%s/%d-%d", kind, d.number, d.Uint32()), Type: engine.Set(kind), Title: engine.Set(d.mark), Group: engine.Set(group),
		Priority: engine.Set(pick(d.Rand, engine.Priorities...)), Fields: engine.Set(d.fields()),
	}
	switch d.IntN(12) {
	case 0:
		t.Weight = engine.Set(2)
	case 1:
		t.Assignee = engine.Set(d.person())
	}
	return t
}

func (d draw) fields() engine.Fields {
	fields := engine.Fields{"topics": some(d.Rand, topics...), "customer": fmt.Sprint("c", d.IntN(300))}
	if d.IntN(5) > 0 {
		fields["language"], fields["amount"] = pick(d.Rand, languages...), d.IntN(20)
	}
	return fields
}

// change returns an update of a ticket that always has an effect, since it sets a new title.
func (d draw) change() (engine.Ticket, bool) {
	target, ok := d.observer.any(d.Rand, &d.observer.tickets)
	t := engine.Ticket{ID: target.Ticket, Title: engine.Set(d.mark)}
	if d.crowded() {
		t.Status = engine.Set("done")
		return t, ok
	}
	switch d.IntN(12) {
	case 0, 1, 2:
		t.Status = engine.Set(pick(d.Rand, "new", "working", "working", "parked"))
	case 3, 4:
		t.Priority = engine.Set(pick(d.Rand, engine.Priorities...))
	case 5:
		t.Fields = engine.Set(d.fields())
	case 6:
		t.Group = engine.Set(pick(d.Rand, "east", "west", "studio"))
	case 7:
		t.Assignee = pick(d.Rand, engine.Null[string](), engine.Set(d.person()))
	case 8:
		t.Locked, t.Test = engine.Set(d.IntN(3) == 0), engine.Set(d.IntN(3) == 0)
	case 9:
		t.Weight = engine.Set(1 + d.IntN(2))
	case 10:
		target, ok = d.observer.any(d.Rand, &d.observer.closed)
		t.ID, t.Status = target.Ticket, engine.Set("new")
	}
	return t, ok
}

// activation picks a stage to open, with the language of its key.
func (d draw) activation() (engine.Ref, engine.Fields, bool) {
	film, ok := d.observer.any(d.Rand, &d.observer.films)
	ref, fields := engine.Ref{Ticket: film.Ticket, Stage: pick(d.Rand, stages...)}, engine.Fields{"mark": d.mark}
	if _, language, keyed := strings.Cut(ref.Stage, ":"); keyed {
		fields["language"] = language
	}
	return ref, fields, ok
}

// override picks an open item, and a person or nobody.
func (d draw) override() (engine.Ref, string, bool) {
	target, ok := d.observer.any(d.Rand, pick(d.Rand, &d.observer.tickets, &d.observer.stages))
	return target.Ref(), pick(d.Rand, d.person(), ""), ok
}

func (d draw) output() json.RawMessage { return fmt.Appendf(nil, `{"mark":%q}`, d.mark) }

func (d draw) presence() engine.Opt[engine.Presence] {
	return engine.Set(pick(d.Rand, engine.Online, engine.Online, pick(d.Rand, engine.Presences...)))
}

// on returns a command about an item if ok, and otherwise nil.
func on(ok bool, ticket string, effect check.Effect, send sender) *command {
	if !ok {
		return nil
	}
	return &command{Ack: check.Ack{Ticket: ticket, Effect: effect}, send: send}
}
