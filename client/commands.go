package client

import (
	"context"
	"fmt"
	"net/http"
	"reflect"

	"github.com/allot/allot/engine"
)

// Do sends any command, and returns once it has been committed and settled.
func (c *Client) Do(ctx context.Context, command engine.Command) (result engine.Result, err error) {
	switch cmd := command.(type) {
	case engine.Apply:
		if !reflect.ValueOf(cmd.Remove).IsZero() {
			return result, engine.Errorf(engine.Invalid, "remove", "HTTP removes one thing at a time; use Remove")
		}
		err = c.Call(ctx, http.MethodPost, Path("apply")+query(ApplyOptions{Prune: cmd.Prune}), cmd.File, &result.Applied)
	case engine.Create:
		err = c.Call(ctx, http.MethodPost, Path("tickets"), cmd, &result.Item)
	case engine.Update:
		err = c.Call(ctx, http.MethodPatch, Path("tickets", cmd.ID), cmd, &result.Item)
	case engine.Put:
		var batch BatchResult
		batch, err = c.Batch(ctx, cmd, BatchOptions{})
		result.Items, result.Refused = batch.Tickets, batch.Refused
	case engine.Delete:
		path := Path("tickets", cmd.Ticket)
		if cmd.Version.Has() {
			path += fmt.Sprint("?version=", cmd.Version.Value)
		}
		err = c.Call(ctx, http.MethodDelete, path, nil, nil)
	case engine.Activate:
		err = c.Call(ctx, http.MethodPost, Path("tickets", cmd.Ticket.ID, "stages", cmd.Stage, cmd.Name()), cmd, &result.Item)
	case engine.End:
		if err = cmd.Check(); err == nil { // without a stage there is no path
			err = c.Call(ctx, http.MethodPost, Path("tickets", cmd.Ticket, "stages", cmd.Stage, cmd.Name()), cmd, &result.Item)
		}
	case engine.UpdatePerson:
		err = c.Call(ctx, http.MethodPatch, Path("people", cmd.ID), cmd, &result.Person)
	case engine.Release: // its answer lists items, as a Result does
		err = c.Call(ctx, http.MethodPost, Path("people", cmd.Person, cmd.Name()), cmd, &result)
	case engine.Next:
		err = c.Call(ctx, http.MethodPost, Path("people", cmd.Person, cmd.Name()), cmd, &result.Item)
	case engine.ItemCommand:
		err = c.Call(ctx, http.MethodPost, Path("tickets", cmd.Target().Ticket, cmd.Name()), cmd, &result.Item)
	case engine.PersonCommand:
		err = c.Call(ctx, http.MethodPost, Path("people", cmd.PersonID(), cmd.Name()), cmd, &result.Person)
	default:
		err = fmt.Errorf("HTTP has no call for the command %s", command.Name())
	}
	return result, err
}

// Send is Do for a command that answers with an item.
func (c *Client) Send(ctx context.Context, command engine.Command) (engine.Item, error) {
	result, err := c.Do(ctx, command)
	if result.Item == nil {
		return engine.Item{}, err
	}
	return *result.Item, err
}

// Create creates a ticket whose id is not taken.
func (c *Client) Create(ctx context.Context, ticket engine.Ticket) (engine.Item, error) {
	return c.Send(ctx, engine.Create{Ticket: ticket})
}

// Update changes a known ticket.
func (c *Client) Update(ctx context.Context, ticket engine.Ticket) (engine.Item, error) {
	return c.Send(ctx, engine.Update{Ticket: ticket})
}

// Batch is Do for a batch, which can also be tried without changing anything.
func (c *Client) Batch(ctx context.Context, batch engine.Put, options BatchOptions) (BatchResult, error) {
	return post[BatchResult](ctx, c, Path("tickets", "batch")+query(options), batch)
}
