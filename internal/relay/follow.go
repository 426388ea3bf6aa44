package relay

import (
	"context"
	"slices"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
)

// promptCall is how long a mail or an agent call still counts as work of ours. One that takes
// longer is waiting for the other side.
const promptCall = 500 * time.Millisecond

// awaitRun returns once workers have done what a wake gave a workflow to do, or that cannot be told.
func (r *Relay) awaitRun(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for began := time.Now(); pause(ctx, max(time.Since(began)/4, 10*time.Millisecond)); {
		run, err := r.temporal.DescribeWorkflowExecution(ctx, id, "")
		if err != nil || !needsWorker(run, time.Since(began) < promptCall) {
			return
		}
	}
}

// needsWorker reports whether a run has a task that is on its first attempt, and that waits for a
// worker or is being worked on. Any later attempt is held up by its own failure, not by a backlog.
func needsWorker(run *workflowservice.DescribeWorkflowExecutionResponse, countStarted bool) bool {
	if run.GetWorkflowExecutionInfo().GetStatus() != enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return false
	}
	return run.GetPendingWorkflowTask().GetAttempt() == 1 ||
		slices.ContainsFunc(run.GetPendingActivities(), func(activity *workflowpb.PendingActivityInfo) bool {
			return activity.GetAttempt() == 1 && (countStarted || activity.GetState() == enumspb.PENDING_ACTIVITY_STATE_SCHEDULED)
		})
}
