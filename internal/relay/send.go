package relay

import (
	"context"
	"errors"
	"slices"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/protocol"
)

// target is a workflow, and how to start it.
type target struct {
	id, workflowType string
	input            any
	summary          string
}

func targetOf(workspace string, ref engine.Ref) target {
	if ref.Ticket != "" {
		return target{protocol.WorkflowID(workspace, ref), protocol.WorkflowType(ref), protocol.Resuming(workspace, ref), protocol.Summary(workspace, ref)}
	}
	own := ownWorkflows[ref.Stage]
	return target{own.id(workspace), own.workflowType, workspace, protocol.SummaryOf(own.subject, workspace)}
}

func targetOfWake(wake store.Wake) target {
	return targetOf(wake.Workspace, engine.Ref{Ticket: wake.Ticket, Stage: wake.Stage})
}

func (t target) options() client.StartWorkflowOptions {
	workspace, _ := protocol.ParseID(t.id)
	options := client.StartWorkflowOptions{ID: t.id, TaskQueue: protocol.TaskQueue, Priority: protocol.Priority(workspace), StaticSummary: t.summary}
	if t.workflowType == protocol.ClockWorkflow {
		options.Priority.PriorityKey = 1 // the first of Temporal's five, where the default is the third
	}
	return options
}

// send delivers a wake to Temporal and returns it, with RetryIn set if that failed. A wake that the relay will
// follow is not started eagerly, since it is meant to measure the wait in Temporal's task queue.
func (r *Relay) send(ctx context.Context, wake store.Wake, followed bool) store.Wake {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	to := targetOfWake(wake)
	if err := r.wake(ctx, wake, to, !followed); err != nil {
		r.metrics.failures.Inc()
		r.log.Warn("a workflow could not be woken", zap.String("workflow", to.id), zap.Error(err))
		wake.RetryIn = pollEvery << min(wake.Attempts, 6)
	}
	return wake
}

func (r *Relay) wake(ctx context.Context, wake store.Wake, to target, eager bool) error {
	switch {
	case to.id == sentinel.id:
		// Only checkSentinel starts this one, since its absence is how a loss of Temporal's state is detected.
		return ignore[*serviceerror.NotFound](r.temporal.SignalWorkflow(ctx, to.id, "", protocol.Wake, nil))
	case !wake.Open:
		r.metrics.signals.Inc()
		return ignore[*serviceerror.NotFound](r.close(ctx, wake, to))
	case wake.Fresh:
		// Unlike a signal with a start, a plain start can hand its first task straight to this process.
		options := to.options()
		options.EnableEagerStart, options.WorkflowExecutionErrorWhenAlreadyStarted = eager, true
		_, err := r.temporal.ExecuteWorkflow(ctx, options, to.workflowType, to.input)
		if err == nil {
			r.metrics.starts.Inc()
		}
		if !is[*serviceerror.WorkflowExecutionAlreadyStarted](err) {
			return err
		}
	}
	r.metrics.signals.Inc()
	name, payload := r.messageFor(ctx, wake)
	_, err := r.temporal.SignalWithStartWorkflow(ctx, to.id, name, payload, to.options(), to.workflowType, to.input)
	return err
}

// maxNewsBytes is the largest item that a wake carries. Only a step keeps count of what it adds to a workflow task.
const maxNewsBytes = 16 << 10

// messageFor returns a ticket's news or, failing that, a plain wake. A stage's look does more than read.
func (r *Relay) messageFor(ctx context.Context, wake store.Wake) (name string, payload any) {
	if wake.Ticket != "" && wake.Stage == "" {
		if news, err := r.news(ctx, wake.Workspace, wake.Ticket); err == nil && news.Size <= maxNewsBytes {
			return protocol.News, news
		}
	}
	return protocol.Wake, nil
}

// close tells a workflow that its item has closed. An update costs Temporal one write where a signal
// costs three, but it needs a worker to answer, so any later try is a signal.
func (r *Relay) close(ctx context.Context, wake store.Wake, to target) error {
	if wake.Attempts > 0 {
		return r.temporal.SignalWorkflow(ctx, to.id, "", protocol.Wake, nil)
	}
	name, payload := r.messageFor(ctx, wake)
	_, err := r.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: to.id, UpdateName: name, Args: []any{payload}, WaitForStage: client.WorkflowUpdateStageAccepted,
	})
	return err
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func ignore[E error](err error) error {
	if is[E](err) {
		return nil
	}
	return err
}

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
