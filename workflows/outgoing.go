package workflows

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// outgoingSet are the mails, agent calls and deliveries that a run has begun. Each has a coroutine of
// its own, so that one which keeps failing holds up nothing else.
type outgoingSet []running

type running struct {
	id     string
	cancel workflow.CancelFunc
}

// keep begins each due errand once, and cancels those that are no longer due.
func (e *outgoingSet) keep(ctx workflow.Context, due []string, run func(ctx workflow.Context, id string)) {
	*e = slices.DeleteFunc(*e, func(begun running) bool {
		if slices.Contains(due, begun.id) {
			return false
		}
		begun.cancel()
		return true
	})
	for _, id := range due {
		if !slices.ContainsFunc(*e, func(begun running) bool { return begun.id == id }) {
			ctx, cancel := workflow.WithCancel(ctx)
			*e = append(*e, running{id: id, cancel: cancel})
			workflow.Go(ctx, func(ctx workflow.Context) { run(ctx, id) })
		}
	}
}

// send runs an errand's activity until it succeeds, and so fails only when it is cancelled or too large. The
// activities set their own time limits; the heartbeat is what notices a worker that has died.
func send(ctx workflow.Context, activity string, out protocol.Outgoing, result any) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: forever,
		HeartbeatTimeout:    20 * time.Second,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: protocol.FirstRetry, MaximumInterval: protocol.LongestRetry},
	})
	input, err := encoded(out)
	if err != nil {
		return err
	}
	return workflow.ExecuteActivity(ctx, activity, input).Get(ctx, result)
}
