package workflows

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// readerIdle is how long a reader goes without a read before it ends.
const readerIdle = 24 * time.Hour

// readerRun is one run of a workspace's reader.
type readerRun struct {
	workspace string
	turn      workflow.Mutex // reads go one at a time, so that written can end a task between two large items
	written   taskSize
	reads     int
	ending    bool
}

// runReader answers for items that have no running workflow, so that reading one does not have to start it. The result
// of an item's last run would not do: a closed item can be changed or reopened, and may never have had a run.
func runReader(ctx workflow.Context, workspace string) error {
	r := &readerRun{workspace: workspace, turn: workflow.NewMutex(ctx)}
	setDetails(ctx, protocol.SummaryOf(protocol.ReaderSubject, workspace), "It answers for those that have no running workflow.")
	err := workflow.SetUpdateHandlerWithOptions(ctx, protocol.Read, r.read, workflow.UpdateHandlerOptions{Validator: r.validate})
	full := func() bool { return workflow.GetInfo(ctx).GetContinueAsNewSuggested() }
	for before := -1; err == nil && r.reads > before && !full(); {
		before = r.reads
		_, err = workflow.AwaitWithTimeout(ctx, readerIdle, full)
	}
	// It has nothing to carry over, so the next read starts the next run.
	r.ending = true
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	_ = workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) }) // ctx is never cancelled
	return err
}

func (r *readerRun) validate(engine.Ref) error {
	if r.ending {
		return askAgain("this run is ending")
	}
	return nil
}

func (r *readerRun) read(ctx workflow.Context, ref engine.Ref) (any, error) {
	r.reads++
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	_ = r.turn.Lock(ctx) // ctx is never cancelled
	defer r.turn.Unlock()
	var seen protocol.Seen
	if err := runLocal(ctx, protocol.ReadActivity, protocol.Step{Workspace: r.workspace, Ref: ref}, &seen); err != nil {
		return nil, err
	}
	r.written.reserve(ctx, 2*seen.Size) // the activity's result and the answer
	return encoded(seen.Item)
}
