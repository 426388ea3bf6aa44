package relay

import (
	"context"
	"slices"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
)

// busyCallTime is how long a running mail or agent call counts as keeping a worker busy. After that it is taken to
// be waiting for the other side.
const busyCallTime = 500 * time.Millisecond

// awaitRun waits until workers have run the tasks that a wake caused, or until Temporal fails to say.
func (r *Relay) awaitRun(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for began := time.Now(); pause(ctx, max(time.Since(began)/4, 10*time.Millisecond)); {
		run, err := r.temporal.DescribeWorkflowExecution(ctx, id, "")
		if err != nil || !needsWorker(run, time.Since(began) < busyCallTime) {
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
