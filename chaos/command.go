package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// command is one thing that a client does. It can be sent any number of times.
type command struct {
	check.Ack
	send sender
	// plain is what send sends, if it goes over HTTP.
	plain engine.Command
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
	kind, group := pick(d.Rand, "question", "question", "incident", "incident", "film"), pick(d.Rand, "east", "west", "east", "west", "inbox", "")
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
	case 2:
		t.CreatedAt = engine.Set(d.around())
	}
	return t
}

// around returns a time in the last few seconds.
func (d draw) around() time.Time {
	return time.Now().Truncate(time.Millisecond).Add(-time.Duration(d.IntN(3000)) * time.Millisecond)
}

func (d draw) fields() engine.Fields {
	fields := engine.Fields{"topics": some(d.Rand, topics...), "customer": fmt.Sprint("c", d.IntN(300))}
	if d.IntN(5) > 0 {
		fields["language"], fields["amount"] = pick(d.Rand, languages...), d.IntN(20)
	}
	fields["labels"], fields["author"] = []string{pick(d.Rand, labels...), pick(d.Rand, labels...)}[:d.IntN(3)], d.person()+", "+d.person()
	if fields["deadline"] = nil; d.IntN(4) == 0 {
		fields["deadline"] = d.around().Add(3 * time.Second).Format(time.RFC3339Nano)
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
	switch d.IntN(14) {
	case 0, 1, 2, 12, 13:
		t.Status = engine.Set(pick(d.Rand, "new", "working", "parked"))
	case 3, 4:
		t.Priority = engine.Set(pick(d.Rand, engine.Priorities...))
	case 5:
		t.Fields = engine.Set(d.fields())
	case 6:
		t.Group = engine.Set(pick(d.Rand, "east", "west", "studio", "inbox", ""))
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

// override gives an open item to a person or to nobody.
func (d draw) override() (engine.Override, check.Effect, bool) {
	target, ok := d.observer.any(d.Rand, pick(d.Rand, &d.observer.tickets, &d.observer.stages))
	if d.IntN(2) == 0 {
		return engine.Override{Ref: target.Ref(), Note: d.mark}, check.Lifts, ok
	}
	return engine.Override{Ref: target.Ref(), Assignee: d.person(), Note: d.mark}, check.Maybe, ok
}

// transfer passes on a held item through a door. Many are pulled ones, for which a colleague is likely to have room.
func (d draw) transfer(through func(engine.Transfer) *command) *command {
	held, ok := d.observer.any(d.Rand, pick(d.Rand, &d.observer.held, &d.observer.pulled))
	if !ok {
		return nil
	}
	cmd := engine.Transfer{Ref: held.Ref(), Person: pick(d.Rand, held.Assignee, ""), Note: d.mark}
	if roll := d.IntN(6); roll < 4 {
		cmd.To = d.person()
	} else if roll == 4 && cmd.Stage == "" {
		cmd.Group = pick(d.Rand, "east", "west", "inbox")
	}
	c := through(cmd)
	if c != nil {
		c.Person, c.Group = cmd.To, cmd.Group
	}
	return c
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
