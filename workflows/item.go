package workflows

import (
	"slices"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// Temporal fails a workflow task during which 100 signals arrive, and the next try replays the whole
// run and has more to do. So that a flood cannot keep every task from finishing, both are kept short.
const (
	maxStep = 200 // messages in one task
	maxRun  = 500 // messages, after which a run continues as new
)

// item is one run of a ticket's or a stage's workflow.
type item struct {
	inbox
	outgoing outgoingSet
	written  taskSize

	seen      protocol.Seen
	passed    int   // how many messages it has passed on
	floodOver bool  // what is left of a flood needs no more pauses
	looks     int   // how many steps have ended
	over      error // set when the run is ending: what an update that is left unanswered fails with
}

// runItem is the workflow of tickets and stages alike.
func runItem(ctx workflow.Context, input converter.RawValue) (any, error) {
	w := &item{inbox: newInbox(ctx)}
	// Cancelling is a message like the others, and the step that passes it on must not be cancelled.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	if err := w.handle(ctx); err != nil {
		return nil, err
	}
	err := w.run(ctx, input)

	if w.over = err; err == nil || workflow.IsContinueAsNewError(err) {
		w.over = askAgain("this run is ending")
	}
	_ = workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) }) // ctx is never cancelled
	if err != nil {
		return nil, err
	}
	return w.result(w.cancelled)
}

// result is how a run ends once its item has closed.
func (w *item) result(cancelled bool) (any, error) {
	item, err := encoded(w.seen.Item)
	if err == nil && cancelled {
		return nil, temporal.NewCanceledError(item)
	}
	return item, err
}

// run returns only with an empty inbox, since a signal that is unread when a run ends is lost.
func (w *item) run(ctx workflow.Context, input converter.RawValue) error {
	w.collect(ctx)
	err := w.step(ctx, protocol.Step{Start: startOf(ctx, input)}, nil)
	if err != nil {
		w.passOrphanedSignals(ctx)
	}
	for err == nil {
		w.collect(ctx)
		ending := !w.seen.Item.Open || w.cancelled || w.passed >= maxRun || workflow.GetInfo(ctx).GetContinueAsNewSuggested()
		switch {
		case w.stale || len(w.pending) > 0:
			err = w.pass(ctx)
		case !ending:
			w.startOutgoing(ctx)
			w.wait(ctx)
		case len(w.watchers) > 0:
			w.tellWatchers(ctx)
		case w.seen.Item.Open:
			ref := w.seen.Item.Ref()
			return workflow.NewContinueAsNewError(ctx, protocol.WorkflowType(ref), protocol.Resuming(w.seen.Workspace, ref))
		default:
			return nil
		}
	}
	return err
}

// passOrphanedSignals follows a refused start. Others may have sent to the run meanwhile, and Temporal has
// acknowledged their signals, so those still go to the item that the workflow id names.
func (w *item) passOrphanedSignals(ctx workflow.Context) {
	workspace, ref := protocol.ParseID(workflow.GetInfo(ctx).WorkflowExecution.ID)
	w.seen = protocol.Seen{Workspace: workspace, Item: engine.Item{ID: ref.Ticket, Stage: ref.Stage}}
	for w.collect(ctx); ref.Ticket != "" && len(w.pending) > 0; w.collect(ctx) {
		_ = w.pass(ctx) // if there is no such item, there is no timeline to refuse them on
	}
}

func startOf(ctx workflow.Context, input converter.RawValue) *protocol.Message {
	return &protocol.Message{Name: protocol.Open, Payload: bytesOf(input), ID: runID(ctx)}
}

// runID survives a reset, so that what the run had passed on before is not done twice.
func runID(ctx workflow.Context) string {
	info := workflow.GetInfo(ctx)
	if info.OriginalRunID == "" { // as in the SDK's test suite
		return info.WorkflowExecution.RunID
	}
	return info.OriginalRunID
}

// pass takes the oldest messages to the board.
func (w *item) pass(ctx workflow.Context) error {
	count, bytes := nextStep(w.seen, w.pending)
	w.written.reserve(ctx, bytes)
	messages := slices.Clone(w.pending[:count])
	w.pending = slices.Delete(w.pending, 0, count)

	step := protocol.Step{Workspace: w.seen.Workspace, Ref: w.seen.Item.Ref(), Awaited: len(w.awaiting) > 0}
	for _, m := range messages {
		step.Messages = append(step.Messages, m.Message)
	}
	w.passed += count
	err := w.step(ctx, step, messages)
	if err == nil && count == maxStep && !w.floodOver {
		w.floodOver = !endTask(ctx)
	}
	return err
}

// endTask commits what the workflow task has done, and reports whether more signals came meanwhile.
func endTask(ctx workflow.Context) (flooded bool) {
	flooded, _ = workflow.AwaitWithTimeout(ctx, time.Millisecond, func() bool { return len(workflow.GetUnhandledSignalNames(ctx)) > 0 })
	return flooded
}

func (w *item) step(ctx workflow.Context, step protocol.Step, messages []*message) error {
	w.stale = false
	var seen protocol.Seen
	if err := local(ctx, protocol.AssignActivity, step, &seen); err != nil {
		return err
	}
	w.seen = seen
	w.looks++
	var awaiting []*message
	if seen.Item.Held() || !seen.Item.Open {
		awaiting, w.awaiting = w.awaiting, nil
	}
	for _, m := range messages {
		if m.Answered {
			w.answer(ctx, m, seen.Replies[0])
			seen.Replies = seen.Replies[1:]
		}
	}
	for _, m := range awaiting {
		w.answer(ctx, m, protocol.Reply{})
	}
	return nil
}

// answer lets an update's handler return, once there is room for the item in a workflow task.
func (w *item) answer(ctx workflow.Context, m *message, reply protocol.Reply) {
	w.written.reserve(ctx, w.seen.Size)
	reply.Expand(w.seen.Item)
	m.reply = &reply
}

func (w *item) startOutgoing(ctx workflow.Context) {
	due := w.seen.Mails
	if w.seen.Call != "" {
		due = append(slices.Clip(due), callPrefix+w.seen.Call)
	}
	out := protocol.Outgoing{Workspace: w.seen.Workspace, Ref: w.seen.Item.Ref()}
	w.outgoing.keep(ctx, due, func(ctx workflow.Context, id string) { runOutgoing(ctx, out, id) })
}

// tellWatchers waits for its signals, which Temporal would not send for a run that has ended.
func (w *item) tellWatchers(ctx workflow.Context) {
	var sent []workflow.Future
	for _, id := range w.watchers {
		sent = append(sent, workflow.SignalExternalWorkflow(ctx, id, "", protocol.Wake, nil))
	}
	w.watchers = nil
	for _, signal := range sent {
		_ = signal.Get(ctx, nil) // a watcher that has gone needs no telling
	}
}
