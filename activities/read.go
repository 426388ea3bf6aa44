package activities

import (
	"context"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/protocol"
)

// readItem returns an item as a [protocol.Seen], and changes nothing.
func (a *activities) readItem(ctx context.Context, step protocol.Step) (any, error) {
	if step.Ref.Ticket == "" {
		return nil, protocol.Failure(invalid("ticket.id", "is missing"))
	}
	seen, err := readSeen(ctx, a.boards, protocol.Workspace(step.Workspace), step.Ref)
	if err != nil {
		return nil, protocol.Failure(err)
	}
	result, err := protocol.Unescaped(seen)
	return result, protocol.Failure(err)
}

// News returns the payload of [protocol.News]: what a ticket's workflow would see if it looked now.
func News(ctx context.Context, boards Boards, display Display, workspace, ticket string) (protocol.Seen, error) {
	seen, err := readSeen(ctx, boards, workspace, engine.Ref{Ticket: ticket})
	display.addTo(&seen, protocol.TicketWorkflow)
	return seen, err
}

func readSeen(ctx context.Context, boards Boards, workspace string, ref engine.Ref) (protocol.Seen, error) {
	var work scheduler.Work
	err := boards.ReadWith(ctx, workspace, scheduler.ItemNeeds(ref), func(board *scheduler.Board) (err error) {
		work, err = board.Work(ref)
		return err
	})
	return seenOf(workspace, work), err
}
