package scenario

import (
	"context"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

// Temporal is the door of the items' workflows. What no workflow can do goes over HTTP: workspace
// files, people's profiles, and batches that settle once.
type Temporal struct {
	HTTP
	Starter *starter.Client
}

// Do implements [Door].
func (d Temporal) Do(ctx context.Context, command engine.Command) (err error) {
	switch cmd := command.(type) {
	case engine.Create:
		// A start creates or updates, so only HTTP can say that an id is taken.
		if _, unknown := d.HTTP.Item(ctx, engine.Ref{Ticket: cmd.ID}); unknown == nil {
			return d.HTTP.Do(ctx, cmd)
		}
		_, err = d.Starter.Open(ctx, protocol.Start{Ticket: cmd.Ticket})
	case engine.Delete:
		if cmd.Version.Given { // it may overtake the create, and then there is no workflow
			return d.HTTP.Do(ctx, cmd)
		}
		_, err = d.Starter.Do(ctx, cmd, "")
	case engine.Override, engine.Transfer:
		_, err = d.Starter.Do(ctx, cmd, actor)
	case engine.Update, engine.Activate, engine.ItemCommand:
		_, err = d.Starter.Do(ctx, cmd, "")
	default:
		err = d.HTTP.Do(ctx, cmd)
	}
	return err
}

// Item implements [Door], with an open item as its workflow has it.
func (d Temporal) Item(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	// The id may still belong to the run of an earlier instance.
	latest, err := d.HTTP.Item(ctx, ref)
	if err != nil || !latest.Open {
		return latest, err
	}
	return d.Starter.State(ctx, latest.Ref())
}
