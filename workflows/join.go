package workflows

import (
	"errors"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// runJoin stands in for a stage's workflow that is already running, and so cannot be the caller's child. It
// activates the stage, ends when the stage does, and leaves the stage when it is cancelled.
//
// The stage's run signals the join when it ends. A terminated run cannot, and between two runs there is none to
// watch, so the join also polls the board, less often as time passes.
func runJoin(root workflow.Context, input converter.RawValue) (any, error) {
	ctx, _ := workflow.NewDisconnectedContext(root)
	w := &itemRun{}
	joined := func() (protocol.Start, error) { return protocol.Joining(w.seen.Workspace, w.seen.Item.Ref()), nil }
	err := errors.Join(workflow.SetQueryHandler(ctx, protocol.State, w.state), workflow.SetQueryHandler(ctx, protocol.Joined, joined))
	if err == nil {
		err = w.step(ctx, protocol.Step{Start: startOf(ctx, input)}, nil)
	}
	step := protocol.Step{Workspace: w.seen.Workspace, Ref: w.seen.Item.Ref()}
	stage, self := protocol.WorkflowID(step.Workspace, step.Ref), workflow.GetInfo(ctx).WorkflowExecution.ID
	watching := false
	for pause := time.Second; err == nil && w.seen.Item.Open && !w.left; pause = min(2*pause, 10*time.Minute) {
		if root.Err() == nil && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return nil, workflow.NewContinueAsNewError(ctx, protocol.JoinWorkflow, protocol.Joining(step.Workspace, step.Ref))
		}
		watched := watching
		if watching = workflow.SignalExternalWorkflow(ctx, stage, "", protocol.Watch, self).Get(ctx, nil) == nil; watched && !watching {
			pause = time.Second // the stage may end before it has a new run
		}
		if err = w.step(ctx, step, nil); err != nil || !w.seen.Item.Open {
			break
		}
		if sleep(root, pause) != nil {
			step.Messages = []protocol.Message{cancellation(ctx)}
		}
		err = w.step(ctx, step, nil)
	}
	if err != nil {
		return nil, err
	}
	return w.result(root.Err() != nil)
}
