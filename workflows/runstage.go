package workflows

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// RunStage runs a stage as a child of the calling workflow, or joins it if it is already open, and
// returns the completed instance: its Assignee or Agent did the work, and its Output is theirs.
// Running a stage that has ended is rework, and makes a new instance.
//
// The stage is cancelled, and its slot freed, when ctx is cancelled or the calling run ends in any
// way, continue-as-new included, unless another pipeline still waits for it. A stage that someone
// else cancels is returned with an error of the type [protocol.StageCancelled]. Bad input fails at
// once with an application error whose type is the refusal's code.
//
// The caller's worker needs none of Allot's workflows or activities.
func RunStage(ctx workflow.Context, start protocol.Start) (engine.Item, error) {
	if start.Stage == "" {
		return engine.Item{}, protocol.Failure(engine.Errorf(engine.Invalid, "stage", "must name the stage to run"))
	}
	id := protocol.WorkflowID(start.Workspace, start.Ref())
	if strings.ContainsRune(id, 0) { // Temporal would try for ever to store it
		return engine.Item{}, protocol.Failure(engine.Errorf(engine.Invalid, "", "the workspace, ticket id and stage must not contain a NUL character"))
	}
	began := workflow.Now(ctx)
	item, err := runChild(ctx, protocol.StageWorkflow, id, &start)
	// Terminating a stage's workflow does not end the stage.
	for temporal.IsWorkflowExecutionAlreadyStartedError(err) || temporal.IsTerminatedError(err) {
		if workflow.Now(ctx).Sub(began) > time.Hour { // long since activated, and the request id may be forgotten
			start = protocol.Joining(start.Workspace, start.Ref())
		}
		item, err = runChild(ctx, protocol.JoinWorkflow, "", &start)
	}
	switch {
	case err != nil && (ctx.Err() != nil || !temporal.IsCanceledError(err)):
		return item, err
	case item.Status != engine.StageCompleted:
		return item, temporal.NewNonRetryableApplicationError(fmt.Sprintf("%s was cancelled", start.Ref()), protocol.StageCancelled, nil)
	}
	return item, nil
}

// runChild runs the child workflow. Once that has started, start has its request id, so a retry has no second
// effect.
func runChild(ctx workflow.Context, workflowType, id string, start *protocol.Start) (item engine.Item, err error) {
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID:            id,
		TaskQueue:             protocol.TaskQueue,
		ParentClosePolicy:     enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE,
		WaitForCancellation:   true,
		StaticSummary:         protocol.Summary(start.Workspace, start.Ref()),
		Priority:              protocol.Priority(start.Workspace),
	})
	input, err := encoded(*start)
	if err != nil {
		return item, err
	}
	child := workflow.ExecuteChildWorkflow(ctx, workflowType, input)
	var run workflow.Execution
	if child.GetChildWorkflowExecution().Get(ctx, &run) == nil {
		start.RequestID = cmp.Or(start.RequestID, run.RunID)
	}
	err = child.Get(ctx, &item)
	if cancelled, ok := errors.AsType[*temporal.CanceledError](err); ok && cancelled.HasDetails() {
		_ = cancelled.Details(&item) // the error says enough without them
	}
	return item, err
}
