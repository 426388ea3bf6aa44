package main

import (
	"context"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

var httpMenu = []choice{
	{150, httpCreate}, {15, httpBatch}, {230, httpUpdate}, {30, httpMirror}, {10, httpDelete},
	{90, httpActivate}, {60, httpEnd}, {40, httpOverride}, {80, httpRespond}, {60, httpTransfer}, {100, httpNext},
	{120, httpPerson}, {60, httpHeartbeat}, {5, httpRelease}, {3, httpRules},
}

// overHTTP returns a command that sends cmd to the API if ok, and otherwise nil.
func overHTTP(ok bool, ticket string, effect check.Effect, cmd engine.Command) *command {
	c := on(ok, ticket, effect, func(ctx context.Context, api *client.Client) (engine.Item, error) {
		result, err := api.Do(ctx, cmd)
		return firstItem(result), err
	})
	if ok {
		c.plain = cmd
	}
	return c
}

// firstItem returns the item that an answer names, or the first of several.
func firstItem(result engine.Result) (item engine.Item) {
	if result.Item != nil {
		return *result.Item
	}
	if len(result.Items) > 0 {
		return result.Items[0]
	}
	return item
}

func create(t engine.Ticket) *command {
	return overHTTP(true, t.ID, check.Sure, engine.Create{Ticket: t})
}

func httpCreate(d draw) *command {
	if d.crowded() {
		return nil
	}
	return create(d.newTicket())
}

// httpOrphan creates a ticket that nobody can take and no client touches, so its mail stays due.
func httpOrphan(d draw) *command {
	return create(engine.Ticket{ID: "orphan/" + d.mark, Type: engine.Set("question"), Group: engine.Set("empty"), Title: engine.Set(d.mark)})
}

func httpBatch(d draw) *command {
	batch := engine.Put{Tickets: []engine.Ticket{d.newTicket(), d.newTicket(), d.newTicket(), d.newTicket()}}
	return overHTTP(!d.crowded(), batch.Tickets[0].ID, check.Sure, batch)
}

func update(t engine.Ticket, ok bool) *command {
	return overHTTP(ok, t.ID, check.Sure, engine.Update{Ticket: t})
}

func httpUpdate(d draw) *command { return update(d.change()) }

// httpMirror is an update from a tracker, whose versions arrive out of order.
func httpMirror(d draw) *command {
	t, ok := d.change()
	t.Version = engine.Set(uint64(d.number) + d.Uint64N(2000))
	c := update(t, ok)
	if ok {
		c.Version = t.Version.Value
	}
	return c
}

func httpDelete(d draw) *command {
	target, ok := d.observer.any(d.Rand, &d.observer.tickets)
	return overHTTP(ok, target.Ticket, check.Deletes, engine.Delete{Ticket: target.Ticket})
}

func httpActivate(d draw) *command {
	ref, fields, ok := d.activation()
	return overHTTP(ok, ref.Ticket, check.Maybe, engine.Activate{Ticket: engine.Ticket{ID: ref.Ticket}, Stage: ref.Stage, Fields: fields})
}

func httpEnd(d draw) *command {
	target, ok := d.observer.any(d.Rand, &d.observer.stages)
	if d.IntN(6) == 0 {
		return overHTTP(ok, target.Ticket, check.Maybe, engine.End{Ref: target.Ref(), Cancel: true})
	}
	// Without an instance, only the idempotency key keeps a repeat from ending the next instance.
	ref := engine.Ref{Ticket: target.Ticket, Stage: target.Stage}
	return overHTTP(ok, ref.Ticket, check.Sure, engine.End{Ref: ref, Output: d.output()})
}

func httpOverride(d draw) *command {
	cmd, effect, ok := d.override()
	return overHTTP(ok, cmd.Ticket, effect, cmd)
}

func httpTransfer(d draw) *command {
	return d.transfer(func(cmd engine.Transfer) *command { return overHTTP(true, cmd.Ticket, check.Sure, cmd) })
}

func httpNext(d draw) *command {
	cmd := engine.Next{Person: d.person()}
	c := overHTTP(true, "", check.Pulls, cmd)
	c.Person = cmd.Person
	return c
}

func httpRespond(d draw) *command {
	offer, ok := d.observer.any(d.Rand, &d.observer.offers)
	cmd := engine.Respond{Ref: offer.Ref(), Person: offer.Person, Accept: d.IntN(3) > 0}
	if !cmd.Accept {
		cmd.Note = d.mark
	}
	return overHTTP(ok, offer.Ticket, check.Maybe, cmd)
}

func httpPerson(d draw) *command {
	person := engine.Person{ID: d.person()}
	switch d.IntN(12) {
	case 0:
		person = abilities(d.Rand, d.IntN(headcount))
	case 1, 6:
		setRoster(d.Rand, &person, d.IntN(rosterKinds))
	case 2:
		person.Active = engine.Set(d.IntN(10) > 0)
	case 3, 4, 5:
		person.Ready = engine.Set(d.IntN(4) > 0)
	default:
		person.Presence = d.presence()
	}
	person.Name = engine.Set(d.mark)
	return overHTTP(true, "", check.Sure, engine.UpdatePerson{Person: person})
}

func httpHeartbeat(d draw) *command {
	return overHTTP(true, "", check.Maybe, engine.Heartbeat{Person: d.person()})
}

func httpRelease(d draw) *command {
	return overHTTP(true, "", check.Maybe, engine.Release{Person: d.person(), Note: d.mark})
}

func httpRules(d draw) *command {
	file := engine.Workspace{Rules: rules(d.Rand), SLAs: slas(d.Rand)}
	return overHTTP(true, "", check.Maybe, engine.Apply{File: file})
}
