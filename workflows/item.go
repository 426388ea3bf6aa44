package workflows

import (
	"cmp"
	"slices"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// Temporal fails a workflow task during which 100 signals arrive, and the next try replays the whole run and has
// more to do. Tasks and runs are kept short, so that a flood of signals cannot make every try fail.
const (
	maxStep = 200 // messages in one task
	maxRun  = 500 // messages, after which a run continues as new
)

// itemRun is one run of a ticket's or a stage's workflow.
type itemRun struct {
	inbox
	outgoing outgoingSet
	written  taskSize

	seen      protocol.Seen
	passed    int   // how many messages it has passed on
	floodOver bool  // no signal arrived during the last pause, so later steps need none
	left      bool  // it has passed on its cancellation, so its parent no longer waits
	steps     int   // how many steps have ended
	endErr    error // set when the run is ending: what an update that is left unanswered fails with
}

// runItem is the workflow of tickets and stages alike.
func runItem(ctx workflow.Context, input converter.RawValue) (any, error) {
	w := &itemRun{inbox: newInbox(ctx)}
	// Cancelling is a message like the others, and the step that passes it on must not be cancelled.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	if err := w.handle(ctx); err != nil {
		return nil, err
	}
	err := w.run(ctx, input)

	if w.endErr = err; err == nil || workflow.IsContinueAsNewError(err) {
		w.endErr = askAgain("this run is ending")
	}
	_ = workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) }) // ctx is never cancelled
	if err != nil {
		return nil, err
	}
	return w.result(w.cancelled)
}

// result returns the run's result once its item has closed, or its parent has left the stage to other pipelines.
func (w *itemRun) result(cancelled bool) (any, error) {
	item, err := encoded(w.seen.Item)
	if err == nil && cancelled {
		return nil, temporal.NewCanceledError(item)
	}
	return item, err
}

// run is the workflow's loop. It returns only with an empty inbox, since a signal left unread would be lost.
func (w *itemRun) run(ctx workflow.Context, input converter.RawValue) error {
	w.collect(ctx)
	err := w.step(ctx, protocol.Step{Start: startOf(ctx, input)}, nil)
	if err != nil {
		w.passOrphanedSignals(ctx)
	}
	w.addWatchers(w.seen.Joins...) // those of an earlier run, which may have been terminated
	for err == nil {
		w.collect(ctx)
		ending := !w.seen.Item.Open || w.cancelled || w.passed >= maxRun || workflow.GetInfo(ctx).GetContinueAsNewSuggested()
		switch {
		case w.stale || len(w.pending) > 0:
			err = w.pass(ctx)
		case w.news != nil:
			w.takeNews(ctx)
		case !ending:
			w.startOutgoing(ctx)
			w.wait(ctx)
		case len(w.watchers) > 0:
			w.tellWatchers(ctx)
		case w.cancelled && w.seen.Item.Stage != "":
			return nil // if other pipelines keep the stage open, the relay starts its next run
		case w.seen.Item.Open:
			ref := w.seen.Item.Ref()
			return workflow.NewContinueAsNewError(ctx, protocol.WorkflowType(ref), protocol.Resuming(w.seen.Workspace, ref))
		default:
			return nil
		}
	}
	return err
}

// passOrphanedSignals is called when the start was refused. Temporal has already acknowledged any signals sent to
// the run meanwhile, so they still go to the item that the workflow id names.
func (w *itemRun) passOrphanedSignals(ctx workflow.Context) {
	workspace, ref := protocol.ParseID(workflow.GetInfo(ctx).WorkflowExecution.ID)
	w.seen = protocol.Seen{Workspace: workspace, Item: engine.Item{ID: ref.Ticket, Stage: ref.Stage}}
	for w.collect(ctx); ref.Ticket != "" && len(w.pending) > 0; w.collect(ctx) {
		_ = w.pass(ctx) // if there is no such item, there is no timeline to refuse them on
	}
}

func startOf(ctx workflow.Context, input converter.RawValue) *protocol.Message {
	return &protocol.Message{Name: protocol.Open, Payload: bytesOf(input), ID: runID(ctx)}
}

// runID returns an id that a reset does not change, so that messages from before the reset have no second effect.
func runID(ctx workflow.Context) string {
	info := workflow.GetInfo(ctx)
	return cmp.Or(info.OriginalRunID, info.WorkflowExecution.RunID) // the SDK's test suite sets only the second
}

// pass sends the oldest pending messages to the board in one step.
func (w *itemRun) pass(ctx workflow.Context) error {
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

func (w *itemRun) step(ctx workflow.Context, step protocol.Step, messages []*message) error {
	w.stale, w.news = false, nil
	if parent := workflow.GetInfo(ctx).ParentWorkflowExecution; parent != nil && !w.left {
		step.Waiter, step.Pipeline = parent.RunID, parent.ID
	}
	w.left = w.left || slices.ContainsFunc(step.Messages, func(m protocol.Message) bool { return m.Cancelled })
	var seen protocol.Seen
	if err := runLocal(ctx, protocol.AssignActivity, step, &seen); err != nil {
		return err
	}
	w.steps++
	w.see(ctx, seen, messages)
	return nil
}

// takeNews stands in for a step, if the news is surely later than what the run has seen.
func (w *itemRun) takeNews(ctx workflow.Context) {
	news := *w.news
	w.news = nil
	if w.stale = w.seen.Seq == 0 || news.Seq <= w.seen.Seq || news.Item.Ref() != w.seen.Item.Ref(); !w.stale {
		w.see(ctx, news, nil)
	}
}

// see takes in how the item stands after some messages, and answers whoever waited for that.
func (w *itemRun) see(ctx workflow.Context, seen protocol.Seen, messages []*message) {
	w.seen = seen
	describeItem(ctx, seen)
	upsertAttributes(ctx, seen)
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
}

// answer lets an update's handler return, once there is room for the item in a workflow task.
func (w *itemRun) answer(ctx workflow.Context, m *message, reply protocol.Reply) {
	w.written.reserve(ctx, w.seen.Size)
	reply.Expand(w.seen.Item)
	m.reply = &reply
}

func (w *itemRun) startOutgoing(ctx workflow.Context) {
	due := w.seen.Mails
	if w.seen.Call != "" {
		due = append(slices.Clip(due), callPrefix+w.seen.Call)
	}
	out := protocol.Outgoing{Workspace: w.seen.Workspace, Ref: w.seen.Item.Ref()}
	w.outgoing.sync(ctx, due, func(ctx workflow.Context, id string) { runOutgoing(ctx, out, id) })
}

// tellWatchers signals the joins that watch this run. It waits, since Temporal drops the signals of a run that
// ends.
func (w *itemRun) tellWatchers(ctx workflow.Context) {
	var sent []workflow.Future
	for _, id := range w.watchers {
		sent = append(sent, workflow.SignalExternalWorkflow(ctx, id, "", protocol.Wake, nil))
	}
	w.watchers = nil
	for _, signal := range sent {
		_ = signal.Get(ctx, nil) // a watcher that has gone needs no telling
	}
}
