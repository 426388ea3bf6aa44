package workflows

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// An item can be over half a megabyte, and every step's result and every update's answer holds it.
// Temporal terminates a workflow that passes one of its limits, so a run keeps well within each.
const (
	maxStepBytes    = 1 << 20  // of 2 MB for one payload
	maxTaskBytes    = 2 << 20  // of 4 MB for all that one workflow task writes
	maxHistoryBytes = 16 << 20 // of 50 MB for a run's history
)

// taskSize counts the bytes that the current workflow task will write.
type taskSize struct {
	task  int // the history's length when the task began
	bytes int
}

func (t *taskSize) add(ctx workflow.Context, bytes int) {
	if task := workflow.GetInfo(ctx).GetCurrentHistoryLength(); task != t.task {
		t.task, t.bytes = task, 0
	}
	t.bytes += bytes
}

// reserve counts bytes that are about to be written, and first ends the task if they do not fit in it.
func (t *taskSize) reserve(ctx workflow.Context, bytes int) {
	if t.add(ctx, bytes); bytes > 0 && t.bytes > max(maxTaskBytes, bytes) {
		_ = workflow.Sleep(ctx, time.Millisecond) // ctx is never cancelled
		t.bytes = 0
		t.add(ctx, bytes)
	}
}

// nextStep returns how many of the messages go in the next step, and at most how large its result is.
// Each update adds a copy of the item, which any message before it may have made larger.
func nextStep(seen protocol.Seen, messages []*message) (count, bytes int) {
	messages = messages[:min(len(messages), maxStep)]
	if seen.Size == 0 { // a step in a history that does not record sizes
		return len(messages), 0
	}
	item, copies := seen.Size, 1
	for i, m := range messages {
		if item = min(item+len(m.Payload), maxStepBytes); m.Answered {
			copies++
		}
		if copies > 2 && copies*item > maxStepBytes {
			return i, bytes
		}
		bytes = copies * item
	}
	return len(messages), max(bytes, seen.Size)
}

// roomInHistory refuses an update to a run whose history is large. The run continues as new as soon
// as it has answered those that it has taken.
func roomInHistory(ctx workflow.Context) error {
	if info := workflow.GetInfo(ctx); info.GetContinueAsNewSuggested() && info.GetCurrentHistorySize() > maxHistoryBytes {
		return askAgain("this run is about to continue as new")
	}
	return nil
}

// encoded returns a value as it is handed to the SDK, or a failure for one that is too large.
func encoded(value any) (any, error) {
	value, err := protocol.Unescaped(value) //workflowcheck:ignore encoding JSON is deterministic
	return value, protocol.Failure(err)
}
