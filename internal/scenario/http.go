package scenario

import (
	"context"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// HTTP is the door of the HTTP API. Its client needs an admin's key.
type HTTP struct{ Client *client.Client }

// Do implements [Door].
func (h HTTP) Do(ctx context.Context, cmd engine.Command) error {
	_, err := h.Client.Do(ctx, cmd)
	return err
}

// Item implements [Door].
func (h HTTP) Item(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	return h.Client.Item(ctx, ref)
}

// Events implements [Door].
func (h HTTP) Events(ctx context.Context, after int64) ([]engine.Event, error) {
	var events []engine.Event
	for event, err := range h.Client.AllEvents(ctx, client.EventFilter{After: after}) {
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}
