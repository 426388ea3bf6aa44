package workflows

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// runClock sleeps until a workspace's earliest deadline, and is woken when that moves earlier.
func runClock(ctx workflow.Context, workspace string) error {
	var digests outgoingSet
	// A wake that is unread at the end is not lost: the next run begins with a tick.
	for !workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
		var alarm protocol.Alarm
		if err := runLocal(ctx, protocol.TickActivity, workspace, &alarm); err != nil {
			return err
		}
		describeClock(ctx, workspace, alarm)
		digests.sync(ctx, alarm.Digests, func(ctx workflow.Context, id string) {
			_ = runActivity(ctx, protocol.DigestActivity, protocol.Outgoing{Workspace: workspace, ID: id}, nil)
		})
		if err := sleep(ctx, alarm.In); err != nil {
			return err
		}
	}
	return workflow.NewContinueAsNewError(ctx, protocol.ClockWorkflow, workspace)
}

// sleep returns when the workflow is woken or, unless limit is 0, when that has passed.
func sleep(ctx workflow.Context, limit time.Duration) error {
	wakes := workflow.GetSignalChannel(ctx, protocol.Wake)
	woken := func() bool { return wakes.Len() > 0 }
	var err error
	if limit == 0 {
		err = workflow.Await(ctx, woken)
	} else if !woken() {
		timer, cancel := workflow.WithCancel(ctx)
		defer cancel()
		_, err = workflow.AwaitWithTimeout(timer, limit, woken)
	}
	drainWakes(ctx)
	return cmp.Or(err, ctx.Err())
}

func drainWakes(ctx workflow.Context) {
	for workflow.GetSignalChannel(ctx, protocol.Wake).ReceiveAsync(&converter.RawValue{}) {
	}
}
