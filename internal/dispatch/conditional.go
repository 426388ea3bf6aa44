package dispatch

import (
	"context"
	"time"

	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

// DoIf runs a command, and commits it only if accept returns nil for its result. Nothing can happen in between. The
// request's Key is not used.
//
// A board cannot revert a change of its configuration, so this runs on a copy, which commits as another process
// would. The copy is made before the workspace is locked.
func (d *Dispatcher) DoIf(ctx context.Context, workspace string, request Request, accept func(scheduler.Result) error) (result scheduler.Result, err error) {
	w, jobs := &work{}, []*job{{requests: []Request{request}, keys: make([]store.RequestKey, 1)}}
	err = d.onCopy(ctx, workspace, func(scratch *writer) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), roundTimeout)
		defer cancel()
		r, _, err := scratch.begin(ctx, func() store.Wants { return store.Wants{Write: true, Slow: true} }, nil)
		if err != nil {
			return d.unavailable(err)
		}
		defer r.End(ctx)
		// The records that a command needs depend on the configuration, which only now cannot change.
		if err := r.Read(ctx, w.wants(scratch.board, jobs)); err != nil {
			return d.unavailable(err)
		}
		start := time.Now()
		scratch.board.Lend(r.Items)
		if result, err = scratch.board.Apply(request.Command, request.Sender, r.Now); err != nil {
			return err
		}
		if err := accept(result); err != nil {
			return err
		}
		changes := scratch.board.Flush()
		if changes.Empty() {
			return nil
		}
		if err := scratch.commit(ctx, r, changes, nil, start); err != nil {
			return d.unavailable(err)
		}
		return nil
	})
	return result, err
}
