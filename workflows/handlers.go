package workflows

import (
	"errors"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// maxAwaiting leaves one of a run's 10 updates in flight free, for the override that ends the wait.
const maxAwaiting = 9

// handle registers the run's query and update handlers.
func (w *itemRun) handle(ctx workflow.Context) error {
	err := errors.Join(
		workflow.SetQueryHandler(ctx, protocol.State, w.state),
		workflow.SetUpdateHandlerWithOptions(ctx, protocol.AwaitAssignment, w.awaitAssignment, workflow.UpdateHandlerOptions{Validator: w.validateAwait}),
		workflow.SetUpdateHandlerWithOptions(ctx, protocol.News, w.updateWithNews, workflow.UpdateHandlerOptions{Validator: validateUpdate}),
	)
	for _, name := range protocol.Messages {
		err = errors.Join(err, workflow.SetUpdateHandlerWithOptions(ctx, name, w.update, workflow.UpdateHandlerOptions{Validator: validateUpdate}))
	}
	return err
}

func (w *itemRun) state() (any, error) {
	if w.steps == 0 {
		return nil, errors.New("this run has not read its item")
	}
	return encoded(w.seen.Item)
}

func validateUpdate(ctx workflow.Context, _ converter.RawValue) error { return roomInHistory(ctx) }

// update queues an update's message for the next step, and returns its reply.
func (w *itemRun) update(ctx workflow.Context, payload converter.RawValue) (any, error) {
	w.collect(ctx) // signals that came first go first
	update := workflow.GetCurrentUpdateInfo(ctx)
	m := &message{Message: protocol.Message{Name: update.Name, Payload: bytesOf(payload), ID: runID(ctx) + "/update/" + update.ID, Answered: true}}
	w.pending = append(w.pending, m)
	w.written.add(ctx, len(m.Payload)) // accepting an update writes its payload again
	return w.awaitReply(ctx, m)
}

func (w *itemRun) updateWithNews(_ workflow.Context, payload converter.RawValue) error {
	w.hear(bytesOf(payload))
	w.wakeup.SendAsync(nil)
	return nil
}

func (w *itemRun) validateAwait(ctx workflow.Context) error {
	if len(w.awaiting) >= maxAwaiting && !w.seen.Item.Held() && w.steps > 0 {
		return askAgain("too many callers are waiting on this item")
	}
	return roomInHistory(ctx)
}

// awaitAssignment has the item read again first, since it may have lost the holder that the run last saw.
func (w *itemRun) awaitAssignment(ctx workflow.Context) (any, error) {
	m := &message{}
	w.awaiting, w.stale = append(w.awaiting, m), true
	return w.awaitReply(ctx, m)
}

// awaitReply wakes the run and waits for it to answer the message. It fails if the run ends first.
func (w *itemRun) awaitReply(ctx workflow.Context, m *message) (any, error) {
	w.wakeup.SendAsync(nil)
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	_ = workflow.Await(ctx, func() bool { return m.reply != nil || w.endErr != nil }) // ctx is never cancelled
	switch {
	case m.reply == nil:
		return nil, w.endErr
	case m.reply.Refusal != nil:
		return nil, protocol.Failure(m.reply.Refusal)
	}
	return encoded(*m.reply.Item)
}

func askAgain(why string) error {
	return temporal.NewApplicationError(why+"; ask again", protocol.AskAgain)
}
