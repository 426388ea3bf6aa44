package scenario

import (
	"context"
	"fmt"
	"net/http"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/client"
	"github.com/allot/allot/internal/wire"
)

// HTTP is the door of the HTTP API. Its client needs an admin's key.
type HTTP struct{ Client *client.Client }

// Do implements [Door].
func (h HTTP) Do(ctx context.Context, cmd engine.Command) (err error) {
	c := h.Client
	switch cmd := cmd.(type) {
	case engine.Apply:
		_, err = c.Apply(ctx, cmd.File, wire.ApplyOptions{Prune: cmd.Prune})
	case engine.Create:
		_, err = c.Create(ctx, cmd.Ticket)
	case engine.Update:
		_, err = c.Update(ctx, cmd.Ticket)
	case engine.Put:
		_, err = c.Batch(ctx, wire.Batch{Tickets: cmd.Tickets})
	case engine.Delete:
		path := client.Path("tickets", cmd.Ticket)
		if cmd.Version.Has() {
			path += fmt.Sprint("?version=", cmd.Version.Value)
		}
		err = c.Do(ctx, http.MethodDelete, path, nil, nil)
	case engine.UpdatePerson:
		_, err = c.UpdatePerson(ctx, cmd.Person)
	case engine.Heartbeat:
		_, err = c.Heartbeat(ctx, cmd.Person)
	case engine.Release:
		_, err = c.Release(ctx, cmd.Person, cmd.Note)
	case engine.Activate:
		_, err = c.Activate(ctx, engine.Ref{Ticket: cmd.Ticket.ID, Stage: cmd.Stage}, wire.Activation{Fields: cmd.Fields, Input: cmd.Input})
	case engine.End:
		if cmd.Cancel {
			_, err = c.Cancel(ctx, cmd.Ref)
		} else {
			_, err = c.Complete(ctx, cmd.Ref, cmd.Output)
		}
	case engine.Override:
		_, err = c.Override(ctx, cmd.Ref, cmd.Assignee, cmd.Note)
	case engine.Respond:
		if cmd.Accept {
			_, err = c.Accept(ctx, cmd.Ref, cmd.Person)
		} else {
			_, err = c.Decline(ctx, cmd.Ref, cmd.Person, cmd.Note)
		}
	default:
		err = fmt.Errorf("HTTP has no call for %T", cmd)
	}
	return err
}

// Item implements [Door].
func (h HTTP) Item(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	return h.Client.Item(ctx, ref)
}

// Events implements [Door].
func (h HTTP) Events(ctx context.Context, after int64) ([]engine.Event, error) {
	var events []engine.Event
	for event, err := range h.Client.AllEvents(ctx, wire.EventFilter{After: after}) {
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}
