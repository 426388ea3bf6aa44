package starter

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// Update changes a known ticket, and reopens it if it gets an open status.
func (c *Client) Update(ctx context.Context, ticket engine.Ticket) (engine.Item, error) {
	return c.Send(ctx, engine.Ref{Ticket: ticket.ID}, protocol.StatusChanged, protocol.TicketChange{Ticket: ticket, Request: once()})
}

// Complete completes a stage with an output, which is nil or any value that marshals to JSON.
// Name the instance in ref, so that a late call cannot end a later round.
func (c *Client) Complete(ctx context.Context, ref engine.Ref, output any) (engine.Item, error) {
	end := protocol.StageEnd{Status: engine.StageCompleted, Instance: ref.Instance, Request: once()}
	if output != nil {
		var err error
		if end.Output, err = json.Marshal(output); err != nil {
			return engine.Item{}, engine.Errorf(engine.Invalid, "output", "%v", err)
		}
	}
	if ref.Stage == "" {
		return engine.Item{}, engine.Errorf(engine.Invalid, "stage", "only a stage is completed; give a ticket a done status with Update")
	}
	return c.Send(ctx, ref, protocol.StatusChanged, end)
}

// Cancel cancels a stage or deletes a ticket.
func (c *Client) Cancel(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	if ref.Stage == "" {
		return c.Send(ctx, ref, protocol.Cancel, once())
	}
	return c.Send(ctx, ref, protocol.StatusChanged, protocol.StageEnd{Status: engine.StageCancelled, Instance: ref.Instance, Request: once()})
}

// Override gives an open item to a person past every filter and cap or, with a blank assignee,
// returns it to the queue. The actor is who does so.
func (c *Client) Override(ctx context.Context, ref engine.Ref, assignee, actor, note string) (engine.Item, error) {
	to := engine.Opt[string]{Value: assignee, Given: true, Null: assignee == ""}
	return c.Send(ctx, ref, protocol.Override, protocol.Assignment{Assignee: to, Actor: actor, Note: note, Request: once()})
}

// Accept gives an item to the person to whom it is offered.
func (c *Client) Accept(ctx context.Context, ref engine.Ref, person string) (engine.Item, error) {
	return c.Send(ctx, ref, protocol.AcceptOffer, protocol.Response{Person: person, Request: once()})
}

// Decline passes on the offer that a person has.
func (c *Client) Decline(ctx context.Context, ref engine.Ref, person, note string) (engine.Item, error) {
	return c.Send(ctx, ref, protocol.DeclineOffer, protocol.Response{Person: person, Note: note, Request: once()})
}

// SetPresence changes a person's status by way of any item's workflow, and returns that item.
func (c *Client) SetPresence(ctx context.Context, via engine.Ref, change engine.SetPresence) (engine.Item, error) {
	return c.Send(ctx, via, protocol.PresenceChanged, protocol.Presence{SetPresence: change, Request: once()})
}

// once keeps a message that has to be sent to a second run from taking effect in both.
func once() protocol.Request { return protocol.Request{RequestID: rand.Text()} }
