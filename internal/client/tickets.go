package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/wire"
)

// Create creates a ticket whose id is not taken.
func (c *Client) Create(ctx context.Context, ticket engine.Ticket) (engine.Item, error) {
	return post[engine.Item](ctx, c, Path("tickets"), ticket)
}

// Update changes a known ticket.
func (c *Client) Update(ctx context.Context, ticket engine.Ticket) (engine.Item, error) {
	return call[engine.Item](ctx, c, http.MethodPatch, Path("tickets", ticket.ID), ticket)
}

// Batch creates or updates tickets, then settles once.
func (c *Client) Batch(ctx context.Context, batch wire.Batch) (wire.BatchResult, error) {
	return post[wire.BatchResult](ctx, c, Path("tickets", "batch"), batch)
}

// TryBatch answers as Batch would, and changes nothing.
func (c *Client) TryBatch(ctx context.Context, batch wire.Batch) (wire.BatchResult, error) {
	return post[wire.BatchResult](ctx, c, Path("tickets", "batch")+query(wire.BatchOptions{DryRun: true}), batch)
}

// Delete deletes a ticket. Its timeline stays.
func (c *Client) Delete(ctx context.Context, ticket string) error {
	return c.Do(ctx, http.MethodDelete, Path("tickets", ticket), nil, nil)
}

// Item returns a ticket, or the latest instance of a stage.
func (c *Client) Item(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	if ref.Stage == "" {
		return get[engine.Item](ctx, c, Path("tickets", ref.Ticket))
	}
	return get[engine.Item](ctx, c, Path("tickets", ref.Ticket, "stages", ref.Stage))
}

// Tickets returns a page of tickets.
func (c *Client) Tickets(ctx context.Context, filter wire.TicketFilter) (wire.Tickets, error) {
	return get[wire.Tickets](ctx, c, Path("tickets")+query(filter))
}

// Stages returns every instance of a ticket's stages.
func (c *Client) Stages(ctx context.Context, ticket string) ([]engine.Item, error) {
	out, err := get[wire.Stages](ctx, c, Path("tickets", ticket, "stages"))
	return out.Stages, err
}

// Activate opens a stage, unless it is open.
func (c *Client) Activate(ctx context.Context, ref engine.Ref, with wire.Activation) (engine.Item, error) {
	return post[engine.Item](ctx, c, Path("tickets", ref.Ticket, "stages", ref.Stage, "activate"), with)
}

// Complete completes a stage's open instance. The output may be nil.
func (c *Client) Complete(ctx context.Context, ref engine.Ref, output json.RawMessage) (engine.Item, error) {
	return post[engine.Item](ctx, c, Path("tickets", ref.Ticket, "stages", ref.Stage, "complete"),
		wire.Ending{Instance: ref.Instance, Output: output})
}

// Cancel calls off a stage's open instance.
func (c *Client) Cancel(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	return post[engine.Item](ctx, c, Path("tickets", ref.Ticket, "stages", ref.Stage, "cancel"), wire.Ending{Instance: ref.Instance})
}

// Override gives an item to a person or, without one, returns it to the queue.
func (c *Client) Override(ctx context.Context, ref engine.Ref, assignee, note string) (engine.Item, error) {
	body := wire.Override{Assignee: engine.Null[string](), Stage: ref.Stage, Note: note}
	if assignee != "" {
		body.Assignee = engine.Set(assignee)
	}
	return post[engine.Item](ctx, c, Path("tickets", ref.Ticket, "override"), body)
}

// Accept accepts the offer that a person has, or without one the key's person.
func (c *Client) Accept(ctx context.Context, ref engine.Ref, person string) (engine.Item, error) {
	return post[engine.Item](ctx, c, Path("tickets", ref.Ticket, "accept"), wire.Response{Person: person, Stage: ref.Stage})
}

// Decline passes on the offer that a person has, or without one the key's person.
func (c *Client) Decline(ctx context.Context, ref engine.Ref, person, note string) (engine.Item, error) {
	return post[engine.Item](ctx, c, Path("tickets", ref.Ticket, "decline"), wire.Response{Person: person, Stage: ref.Stage, Note: note})
}

// Timeline returns all the events of a ticket and its stages, oldest first.
func (c *Client) Timeline(ctx context.Context, ticket string) ([]engine.Event, error) {
	out, err := get[wire.Events](ctx, c, Path("tickets", ticket, "timeline"))
	return out.Events, err
}

// Explain says why an item stands as it does.
func (c *Client) Explain(ctx context.Context, ref engine.Ref) (engine.Explanation, error) {
	return get[engine.Explanation](ctx, c, Path("tickets", ref.Ticket, "explain")+"?stage="+url.QueryEscape(ref.Stage))
}
