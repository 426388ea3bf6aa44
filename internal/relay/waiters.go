package relay

import (
	"context"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/protocol"
)

// leaveStage takes a pipeline off a stage, if it has ended and the terminated run of the stage could not say so.
func (r *Relay) leaveStage(ctx context.Context, run *workflowpb.WorkflowExecutionInfo, workspace string, item engine.Item) error {
	if item.Stage == "" {
		return nil
	}
	pipeline, err := r.endedParent(ctx, run)
	if err != nil || pipeline == "" {
		return err
	}
	orphan, err := r.orphaned(ctx, run, item)
	if err != nil {
		return err
	}
	return r.leave(ctx, workspace, scheduler.Leave{Ref: item.Ref(), Waiter: pipeline, IfListed: !orphan})
}

// leaveJoin does the same for a join that was terminated.
func (r *Relay) leaveJoin(ctx context.Context, run *workflowpb.WorkflowExecutionInfo) error {
	pipeline, err := r.endedParent(ctx, run)
	if err != nil || pipeline == "" {
		return err
	}
	var joined protocol.Start
	if err := r.query(ctx, run, protocol.Joined, &joined); err != nil || joined.Stage == "" {
		return err
	}
	return r.leave(ctx, joined.Workspace, scheduler.Leave{Ref: joined.Ref(), Waiter: pipeline, IfListed: true})
}

func (r *Relay) leave(ctx context.Context, workspace string, leave scheduler.Leave) error {
	_, err := r.boards.Do(ctx, workspace, dispatch.Request{Command: leave, Sender: scheduler.Sender{Actor: engine.System}})
	return unlessRefused(err)
}

// endedParent returns the run id of a terminated run's parent, or "" unless it has one that has ended.
func (r *Relay) endedParent(ctx context.Context, run *workflowpb.WorkflowExecutionInfo) (string, error) {
	if run.GetStatus() != enumspb.WORKFLOW_EXECUTION_STATUS_TERMINATED {
		return "", nil
	}
	// Not every Temporal lists a run with its parent.
	child, err := r.temporal.DescribeWorkflowExecution(ctx, run.GetExecution().GetWorkflowId(), run.GetExecution().GetRunId())
	parent := child.GetWorkflowExecutionInfo().GetParentExecution()
	if parent == nil {
		return "", ignore[*serviceerror.NotFound](err)
	}
	described, err := r.temporal.DescribeWorkflowExecution(ctx, parent.GetWorkflowId(), parent.GetRunId())
	if described.GetWorkflowExecutionInfo().GetStatus() == enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return "", nil
	}
	return parent.GetRunId(), ignore[*serviceerror.NotFound](err)
}
