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

// handle sets the run's query and updates.
func (w *item) handle(ctx workflow.Context) error {
	err := errors.Join(
		workflow.SetQueryHandler(ctx, protocol.State, w.state),
		workflow.SetUpdateHandlerWithOptions(ctx, protocol.AwaitAssignment, w.awaitAssignment, workflow.UpdateHandlerOptions{Validator: w.roomToAwait}),
	)
	for _, name := range protocol.Messages {
		err = errors.Join(err, workflow.SetUpdateHandlerWithOptions(ctx, name, w.update, workflow.UpdateHandlerOptions{Validator: roomToUpdate}))
	}
	return err
}

func (w *item) state() (any, error) {
	if w.looks == 0 {
		return nil, errors.New("this run has not read its item")
	}
	return encoded(w.seen.Item)
}

func roomToUpdate(ctx workflow.Context, _ converter.RawValue) error { return roomInHistory(ctx) }

// update posts a letter, and answers with its reply.
func (w *item) update(ctx workflow.Context, payload converter.RawValue) (any, error) {
	w.collect(ctx) // signals that came first go first
	update := workflow.GetCurrentUpdateInfo(ctx)
	m := &message{Message: protocol.Message{Name: update.Name, Payload: bytesOf(payload), ID: runID(ctx) + "/update/" + update.ID, Answered: true}}
	w.pending = append(w.pending, m)
	w.written.add(ctx, len(m.Payload)) // accepting an update writes its payload again
	return w.awaitReply(ctx, m)
}

func (w *item) roomToAwait(ctx workflow.Context) error {
	if len(w.awaiting) >= maxAwaiting && !w.seen.Item.Held() && w.looks > 0 {
		return askAgain("too many callers are waiting on this item")
	}
	return roomInHistory(ctx)
}

// awaitAssignment looks first, since the item may have lost the holder that the run last saw.
func (w *item) awaitAssignment(ctx workflow.Context) (any, error) {
	m := &message{}
	w.awaiting, w.stale = append(w.awaiting, m), true
	return w.awaitReply(ctx, m)
}

// awaitReply wakes the run and waits for it to answer the letter. It fails if the run ends first.
func (w *item) awaitReply(ctx workflow.Context, m *message) (any, error) {
	w.wakeup.SendAsync(nil)
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	_ = workflow.Await(ctx, func() bool { return m.reply != nil || w.over != nil }) // ctx is never cancelled
	switch {
	case m.reply == nil:
		return nil, w.over
	case m.reply.Refusal != nil:
		return nil, protocol.Failure(m.reply.Refusal)
	}
	return encoded(*m.reply.Item)
}

func askAgain(why string) error {
	return temporal.NewApplicationError(why+"; ask again", protocol.AskAgain)
}
