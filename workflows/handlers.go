package workflows

import (
	"errors"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// maxAwaiting leaves one of a run's 10 updates in flight free, for the override that ends the wait.
const maxAwaiting = 9

// handle sets the run's query and updates.
func (w *item) handle(ctx workflow.Context) error {
	err := errors.Join(
		workflow.SetQueryHandler(ctx, protocol.State, w.state),
		workflow.SetUpdateHandlerWithOptions(ctx, protocol.AwaitAssignment, w.awaitAssignment, workflow.UpdateHandlerOptions{Validator: w.roomToAwait}),
	)
	for _, name := range messages {
		err = errors.Join(err, workflow.SetUpdateHandler(ctx, name, w.update))
	}
	return err
}

func (w *item) state() (engine.Item, error) {
	if w.looks == 0 {
		return engine.Item{}, errors.New("this run has not read its item")
	}
	return w.seen.Item, nil
}

// update posts a letter, and answers with its reply.
func (w *item) update(ctx workflow.Context, payload converter.RawValue) (engine.Item, error) {
	w.collect(ctx) // signals that came first go first
	update := workflow.GetCurrentUpdateInfo(ctx)
	l := &letter{Message: protocol.Message{Name: update.Name, Payload: bytesOf(payload), ID: runID(ctx) + "/update/" + update.ID, Answered: true}}
	w.letters = append(w.letters, l)
	if err := w.until(ctx, func() bool { return l.reply != nil }); err != nil {
		return engine.Item{}, err
	}
	if l.reply.Refusal != nil {
		return engine.Item{}, protocol.Failure(l.reply.Refusal)
	}
	return *l.reply.Item, nil
}

func (w *item) roomToAwait() error {
	if w.awaiting >= maxAwaiting && !w.seen.Item.Held() && w.looks > 0 {
		return askAgain("too many callers are waiting on this item")
	}
	return nil
}

// awaitAssignment looks first, since the item may have lost the holder that the run last saw.
func (w *item) awaitAssignment(ctx workflow.Context) (engine.Item, error) {
	w.awaiting++
	defer func() { w.awaiting-- }()
	w.stale = true
	looks := w.looks
	err := w.until(ctx, func() bool { return w.looks > looks && (w.seen.Item.Held() || !w.seen.Item.Open) })
	return w.seen.Item, err
}

// until rouses the run and waits for it to bring something about. It fails if the run ends first.
func (w *item) until(ctx workflow.Context, done func() bool) error {
	w.bell.SendAsync(nil)
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	_ = workflow.Await(ctx, func() bool { return done() || w.over != nil }) // ctx is never cancelled
	if done() {
		return nil
	}
	return w.over
}

func askAgain(why string) error {
	return temporal.NewApplicationError(why+"; ask again", protocol.AskAgain)
}
