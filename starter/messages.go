package starter

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// Do sends a command about one item through that item's workflow, and returns the item. The actor is
// who does it, for the timeline; only an override needs one.
func (c *Client) Do(ctx context.Context, command engine.Command, actor string) (engine.Item, error) {
	switch cmd := command.(type) {
	case engine.Activate:
		return c.Open(ctx, protocol.Start{Ticket: cmd.Ticket, Stage: cmd.Stage, Fields: cmd.Fields, Input: cmd.Input})
	case engine.Update:
		return c.doVia(ctx, engine.Ref{Ticket: cmd.ID}, cmd, actor)
	case engine.Delete:
		return c.doVia(ctx, engine.Ref{Ticket: cmd.Ticket}, cmd, actor)
	case engine.ItemCommand:
		return c.doVia(ctx, cmd.Target(), cmd, actor)
	}
	return engine.Item{}, engine.Errorf(engine.Invalid, "", "the command %s is not about one known item; use Open, SetPresence or package client", command.Name())
}

func (c *Client) doVia(ctx context.Context, via engine.Ref, command engine.Command, actor string) (engine.Item, error) {
	// The request id keeps a message that has to be sent to a second run from taking effect in both.
	name, payload, err := protocol.WriteMessage(command, protocol.Envelope{Actor: actor, RequestID: rand.Text()})
	if err = cmp.Or(err, command.Check()); err != nil {
		return engine.Item{}, err
	}
	return c.Send(ctx, via, name, payload)
}

// Update changes a known ticket, and reopens it if it gets an open status.
func (c *Client) Update(ctx context.Context, ticket engine.Ticket) (engine.Item, error) {
	return c.Do(ctx, engine.Update{Ticket: ticket}, "")
}

// Complete completes a stage with an output, which is nil or any value that marshals to JSON.
// Name the instance in ref, so that a late call cannot end a later instance.
func (c *Client) Complete(ctx context.Context, ref engine.Ref, output any) (engine.Item, error) {
	end := engine.End{Ref: ref}
	if output != nil {
		var err error
		if end.Output, err = json.Marshal(output); err != nil {
			return engine.Item{}, engine.Errorf(engine.Invalid, "output", "%v", err)
		}
	}
	return c.Do(ctx, end, "")
}

// Cancel cancels a stage or deletes a ticket.
func (c *Client) Cancel(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	if ref.Stage == "" {
		return c.Do(ctx, engine.Delete{Ticket: ref.Ticket}, "")
	}
	return c.Do(ctx, engine.End{Ref: ref, Cancel: true}, "")
}

// Override gives an open item to a person past every filter and cap or, with a blank assignee,
// returns it to the queue. The actor is who does so.
func (c *Client) Override(ctx context.Context, ref engine.Ref, assignee, actor, note string) (engine.Item, error) {
	return c.Do(ctx, engine.Override{Ref: ref, Assignee: assignee, Note: note}, actor)
}

// Accept gives an item to the person to whom it is offered.
func (c *Client) Accept(ctx context.Context, ref engine.Ref, person string) (engine.Item, error) {
	return c.Do(ctx, engine.Respond{Ref: ref, Person: person, Accept: true}, "")
}

// Decline passes on the offer that a person has.
func (c *Client) Decline(ctx context.Context, ref engine.Ref, person, note string) (engine.Item, error) {
	return c.Do(ctx, engine.Respond{Ref: ref, Person: person, Note: note}, "")
}

// SetPresence changes a person's status by way of any item's workflow, and returns that item.
func (c *Client) SetPresence(ctx context.Context, via engine.Ref, change engine.SetPresence) (engine.Item, error) {
	return c.doVia(ctx, via, change, "")
}
