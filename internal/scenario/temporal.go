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
func (d Temporal) Do(ctx context.Context, cmd engine.Command) (err error) {
	s := d.Starter
	switch cmd := cmd.(type) {
	case engine.Create:
		// A start creates or updates, so only HTTP can say that an id is taken.
		if _, unknown := d.HTTP.Item(ctx, engine.Ref{Ticket: cmd.Ticket.ID}); unknown == nil {
			return d.HTTP.Do(ctx, cmd)
		}
		_, err = s.Open(ctx, protocol.Start{Ticket: cmd.Ticket})
	case engine.Update:
		_, err = s.Update(ctx, cmd.Ticket)
	case engine.Delete:
		if cmd.Version.Given {
			return d.HTTP.Do(ctx, cmd)
		}
		_, err = s.Cancel(ctx, engine.Ref{Ticket: cmd.Ticket})
	case engine.Activate:
		_, err = s.Open(ctx, protocol.Start{Ticket: cmd.Ticket, Stage: cmd.Stage, Fields: cmd.Fields, Input: cmd.Input})
	case engine.End:
		end := protocol.StageEnd{Status: engine.StageCompleted, Instance: cmd.Ref.Instance, Output: cmd.Output}
		if cmd.Cancel {
			end.Status = engine.StageCancelled
		}
		_, err = s.Send(ctx, cmd.Ref, protocol.StatusChanged, end)
	case engine.Override:
		_, err = s.Override(ctx, cmd.Ref, cmd.Assignee, actor, cmd.Note)
	case engine.Respond:
		if cmd.Accept {
			_, err = s.Accept(ctx, cmd.Ref, cmd.Person)
		} else {
			_, err = s.Decline(ctx, cmd.Ref, cmd.Person, cmd.Note)
		}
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
