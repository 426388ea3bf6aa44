package dispatch

import (
	"context"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

// Preview runs a command on a copy of the workspace, and returns its answer and the events that it
// would cause.
func (d *Dispatcher) Preview(ctx context.Context, workspace string, command engine.Command) (result engine.Result, events []engine.Event, err error) {
	err = d.onCopy(ctx, workspace, func(scratch *writer) error {
		r, _, err := scratch.begin(ctx, func() store.Wants { return store.Wants{Needs: scratch.board.Needs(command), Slow: true} }, nil)
		if err != nil {
			return d.unavailable(err)
		}
		r.End(ctx)
		scratch.board.Lend(r.Items)
		answer, err := scratch.board.Apply(command, scheduler.Sender{Actor: "preview"}, r.Now)
		result, events = answer.Result, scratch.board.Flush().Events
		return err
	})
	return result, events, err
}

// onCopy calls use with a writer of its own, which loads its own board. Copies are made one at a time, since each is
// as large as the board.
func (d *Dispatcher) onCopy(ctx context.Context, workspace string, use func(scratch *writer) error) error {
	select {
	case d.previews <- struct{}{}:
		defer func() { <-d.previews }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ws, err := d.store.Workspace(ctx, workspace)
	if err != nil {
		return d.unavailable(err)
	}
	scratch := &writer{Dispatcher: d, workspace: ws}
	return scratch.guard(func() error { return use(scratch) })
}
