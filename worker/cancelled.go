package worker

import (
	"context"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
)

// CancelledByParent reads the run's history, since the SDK does not tell a workflow who cancelled it.
func (*outside) CancelledByParent(ctx context.Context) (bool, error) {
	run, parent := activity.GetInfo(ctx).WorkflowExecution, ""
	events := activity.GetClient(ctx).GetWorkflowHistory(ctx, run.ID, run.RunID, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		if err != nil {
			return false, err
		}
		if started := event.GetWorkflowExecutionStartedEventAttributes(); started != nil {
			parent = started.GetParentWorkflowExecution().GetWorkflowId()
		}
		if asked := event.GetWorkflowExecutionCancelRequestedEventAttributes(); asked != nil {
			return asked.GetExternalWorkflowExecution().GetWorkflowId() == parent, nil
		}
	}
	return false, nil
}
