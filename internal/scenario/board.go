package scenario

import (
	"context"
	"fmt"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// actor is the name on the events of a scenario's own steps.
const actor = "scenario"

// Board is the door to an engine in memory, on a virtual clock. Every due mail goes out at once,
// and an agent answers only when a step says so.
type Board struct {
	board  *scheduler.Board
	now    time.Time
	events []engine.Event
	calls  map[engine.Ref]int64 // each item's latest call of an agent
}

// NewBoard returns the door to an empty workspace at the given time.
func NewBoard(start time.Time) *Board {
	return &Board{board: scheduler.NewBoard(), now: start, calls: map[engine.Ref]int64{}}
}

// Do implements [Door], and also takes Answer.
func (b *Board) Do(_ context.Context, cmd engine.Command) error {
	if answer, ok := cmd.(engine.Answer); ok {
		ref := engine.Ref{Ticket: answer.Ticket, Stage: engine.FoldStage(answer.Stage)}
		if answer.Call = b.calls[ref]; answer.Call == 0 {
			return engine.Errorf(engine.Conflict, "", "no agent has been given %s", ref)
		}
		cmd = answer
	}
	return b.apply(cmd, actor)
}

// Item implements [Door].
func (b *Board) Item(_ context.Context, ref engine.Ref) (engine.Item, error) {
	return b.board.Item(ref)
}

// Events implements [Door].
func (b *Board) Events(_ context.Context, after int64) ([]engine.Event, error) {
	return b.events[after:], nil // seq counts from 1, without gaps
}

// moveTo moves the clock, and stops at each deadline on the way.
func (b *Board) moveTo(target time.Time) error {
	if target.Before(b.now) {
		return fmt.Errorf("the clock is at %s, and cannot go back", b.now.UTC().Format(time.RFC3339))
	}
	for b.now.Before(target) {
		next := b.board.NextDeadline()
		if !next.After(b.now) || next.After(target) {
			next = target
		}
		b.now = next
		if err := b.apply(scheduler.Tick{}, engine.System); err != nil {
			return err
		}
	}
	return nil
}

// apply runs a command, and then does what the workflows would do about it.
func (b *Board) apply(cmd engine.Command, from string) error {
	_, refusal := b.board.Apply(cmd, scheduler.Sender{Actor: from}, b.now)
	var sent []scheduler.Mailed
	for _, wake := range b.flush() {
		if !wake.Due {
			continue
		}
		ref := engine.Ref{Ticket: wake.Ticket, Stage: wake.Stage}
		work, err := b.board.Work(ref)
		if err != nil {
			return err
		}
		if work.Call != nil {
			b.calls[ref] = work.Call.ID
		}
		for _, mail := range work.Mails {
			if mail.Digest == 0 {
				sent = append(sent, scheduler.Mailed{Ref: ref, ID: mail.ID})
			}
		}
	}
	for _, digest := range b.board.Digests() {
		sent = append(sent, scheduler.Mailed{ID: digest.ID})
	}
	for _, mailed := range sent {
		if _, err := b.board.Apply(mailed, scheduler.Sender{Actor: engine.System}, b.now); err != nil {
			return err
		}
	}
	b.flush()
	return refusal
}

func (b *Board) flush() []scheduler.Wake {
	changes := b.board.Flush()
	b.events = append(b.events, changes.Events...)
	return changes.Wakes
}
