package allottest

import (
	"context"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/mail"
	"github.com/allot/allot/protocol"
)

// boards replaces the dispatcher for the activities.
type boards struct{ *Workspace }

func (b boards) DoAll(ctx context.Context, workspace string, requests []dispatch.Request) ([]dispatch.Outcome, error) {
	b.mu.Lock()
	b.name = workspace
	b.mu.Unlock()
	outcomes := b.run(requests...)
	for _, outcome := range outcomes {
		if item := outcome.Item; item != nil { // a join signals the item's workflow next
			b.awaitStart(ctx, protocol.WorkflowID(workspace, item.Ref()))
		}
	}
	return outcomes, nil
}

func (b boards) ReadWith(_ context.Context, _ string, _ scheduler.Needs, view func(*scheduler.Board) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return view(b.board)
}

// run does what a round of the dispatcher does, in memory.
func (w *Workspace) run(requests ...dispatch.Request) []dispatch.Outcome {
	w.mu.Lock()
	defer w.mu.Unlock()
	outcomes := make([]dispatch.Outcome, len(requests))
	for i, request := range requests {
		outcome := &outcomes[i]
		if outcome.Result, outcome.Repeated = w.results[request.Key]; outcome.Repeated {
			continue
		}
		outcome.Result, outcome.Err = w.board.Apply(request.Command, request.Sender, w.env.Now())
		if outcome.Err == nil && request.Key != "" {
			w.results[request.Key] = outcome.Result
		}
	}
	changes := w.board.Flush()
	w.events = append(w.events, changes.Events...)
	w.setClock()
	// The environment is only safe to touch from its own loop.
	if len(changes.Events)+len(changes.Wakes) > 0 {
		w.env.RegisterDelayedCallback(func() { w.relay(changes) }, 0)
	}
	return outcomes
}

// relay wakes the workflows that run in this test, and sets people to work.
func (w *Workspace) relay(changes scheduler.Changes) {
	w.mu.Lock()
	name, people := w.name, w.people
	w.mu.Unlock()
	for _, wake := range changes.Wakes {
		id := protocol.WorkflowID(name, engine.Ref{Ticket: wake.Ticket, Stage: wake.Stage})
		if !w.isStarting(id) { // or else its first step reads the board anyway
			_ = w.env.SignalWorkflowByID(id, protocol.Wake, nil) // the suite cannot start one that is not running
		}
	}
	for _, event := range changes.Events {
		if people == nil || event.Kind != engine.EventAssigned || event.Stage == "" || event.Assignee == "" {
			continue
		}
		if takes, output := people(w.Item(event.Ref())); takes >= 0 {
			complete := scheduler.AsHolder{Person: event.Assignee, Ref: event.Ref(), Command: engine.End{Ref: event.Ref(), Output: w.marshal(output)}}
			w.env.RegisterDelayedCallback(func() {
				w.run(dispatch.Request{Command: complete, Sender: scheduler.Sender{Actor: event.Assignee}})
			}, takes)
		}
	}
}

// setClock does the clock workflow's job with the environment's timers, since the suite runs no
// workflow but the one under test and its children.
func (w *Workspace) setClock() {
	next := w.board.NextDeadline()
	if next.IsZero() || next.After(w.horizon) || !w.alarm.IsZero() && !next.Before(w.alarm) {
		return
	}
	w.alarm = next
	w.env.RegisterDelayedCallback(func() { w.tick(next) }, max(next.Sub(w.env.Now()), time.Microsecond))
}

func (w *Workspace) tick(due time.Time) {
	w.mu.Lock()
	if w.alarm.Equal(due) {
		w.alarm = time.Time{}
	}
	w.mu.Unlock()
	system := scheduler.Sender{Actor: engine.System}
	for _, digest := range w.run(dispatch.Request{Command: scheduler.Tick{}, Sender: system})[0].Clock.Digests {
		w.mu.Lock()
		to, _ := w.board.Person(digest.To)
		w.mu.Unlock()
		_ = outside{w}.Digest(context.Background(), "", mail.Digest{To: to.Profile, Due: digest})
		w.run(dispatch.Request{Command: scheduler.Mailed{ID: digest.ID}, Sender: system})
	}
}
