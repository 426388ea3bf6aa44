package client

import (
	"context"
	"net/url"

	"github.com/allot/allot/engine"
)

// Item returns a ticket, or the latest instance of a stage.
func (c *Client) Item(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	if ref.Stage == "" {
		return get[engine.Item](ctx, c, Path("tickets", ref.Ticket))
	}
	return get[engine.Item](ctx, c, Path("tickets", ref.Ticket, "stages", ref.Stage))
}

// Tickets returns a page of tickets.
func (c *Client) Tickets(ctx context.Context, filter TicketFilter) (Tickets, error) {
	return get[Tickets](ctx, c, Path("tickets")+query(filter))
}

// Stages returns every instance of a ticket's stages.
func (c *Client) Stages(ctx context.Context, ticket string) ([]engine.Item, error) {
	out, err := get[Stages](ctx, c, Path("tickets", ticket, "stages"))
	return out.Stages, err
}

// Timeline returns all the events of a ticket and its stages, oldest first.
func (c *Client) Timeline(ctx context.Context, ticket string) ([]engine.Event, error) {
	out, err := get[Events](ctx, c, Path("tickets", ticket, "timeline"))
	return out.Events, err
}

// Explain says why an item stands as it does.
func (c *Client) Explain(ctx context.Context, ref engine.Ref) (engine.Explanation, error) {
	return get[engine.Explanation](ctx, c, Path("tickets", ref.Ticket, "explain")+"?stage="+url.QueryEscape(ref.Stage))
}
