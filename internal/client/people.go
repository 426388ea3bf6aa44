package client

import (
	"context"
	"net/http"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/wire"
)

// Person returns one person.
func (c *Client) Person(ctx context.Context, id string) (engine.PersonView, error) {
	return get[engine.PersonView](ctx, c, Path("people", id))
}

// People returns a page of people.
func (c *Client) People(ctx context.Context, filter wire.PersonFilter) (wire.People, error) {
	return get[wire.People](ctx, c, Path("people")+query(filter))
}

// UpdatePerson changes a known person. Apply adds people.
func (c *Client) UpdatePerson(ctx context.Context, person engine.Person) (engine.PersonView, error) {
	return call[engine.PersonView](ctx, c, http.MethodPatch, Path("people", person.ID), person)
}

// Heartbeat keeps a person from becoming offline.
func (c *Client) Heartbeat(ctx context.Context, person string) (engine.PersonView, error) {
	return post[engine.PersonView](ctx, c, Path("people", person, "heartbeat"), nil)
}

// Release returns all that a person holds to the queue, and says where each item went.
func (c *Client) Release(ctx context.Context, person, note string) ([]engine.Item, error) {
	out, err := post[wire.Items](ctx, c, Path("people", person, "release"), wire.Release{Note: note})
	return out.Items, err
}

// Held returns a page of the items that a person holds or is offered.
func (c *Client) Held(ctx context.Context, person string, page wire.Page) (wire.Items, error) {
	return get[wire.Items](ctx, c, Path("people", person, "items")+query(page))
}

// Feed returns a page of the events of the tickets that a person is subscribed to.
func (c *Client) Feed(ctx context.Context, person string, filter wire.EventFilter) (wire.Events, error) {
	return get[wire.Events](ctx, c, Path("people", person, "feed")+query(filter))
}
