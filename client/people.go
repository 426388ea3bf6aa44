package client

import (
	"context"

	"github.com/allot/allot/engine"
)

// Person returns one person.
func (c *Client) Person(ctx context.Context, id string) (engine.PersonView, error) {
	return get[engine.PersonView](ctx, c, Path("people", id))
}

// People returns a page of people.
func (c *Client) People(ctx context.Context, filter PersonFilter) (People, error) {
	return get[People](ctx, c, Path("people")+query(filter))
}

// Held returns a page of the items that a person holds or is offered.
func (c *Client) Held(ctx context.Context, person string, page Page) (Items, error) {
	return get[Items](ctx, c, Path("people", person, "items")+query(page))
}

// Feed returns a page of the events of the tickets that a person is subscribed to.
func (c *Client) Feed(ctx context.Context, person string, filter EventFilter) (Events, error) {
	return get[Events](ctx, c, Path("people", person, "feed")+query(filter))
}
