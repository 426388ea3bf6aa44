package scenario

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// Door is a way into one empty workspace. Its refusals are [*engine.Error].
type Door interface {
	// Do returns once the command has settled. It is one of [engine.Commands].
	Do(ctx context.Context, cmd engine.Command) error
	// Item returns a ticket, or the latest instance of a stage.
	Item(ctx context.Context, ref engine.Ref) (engine.Item, error)
	// Events returns all the workspace's events after the given seq.
	Events(ctx context.Context, after int64) ([]engine.Event, error)
}

// run is a scenario under way.
type run struct {
	door   Door
	named  map[engine.Ref]bool // each item that a step has made or tried to
	stages map[string]bool     // each stage that a type has declared
	events []engine.Event
}

// Run takes the steps through the door until one fails, and returns that step's place and fault.
func (s Scenario) Run(ctx context.Context, door Door) error {
	r := run{door: door, named: map[engine.Ref]bool{}, stages: map[string]bool{}}
	for _, step := range s.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if fault, ok := errors.AsType[*yamlfile.Error](step.node.Locate(r.take(ctx, step))); ok {
			return &yamlfile.Error{File: fault.File, Line: fault.Line, Err: fmt.Errorf("%s: %w", step.label, fault.Err)}
		}
	}
	return nil
}

func (r *run) take(ctx context.Context, s step) error {
	r.remember(s.command)
	switch {
	case s.refusal != nil:
		return r.refuse(ctx, s)
	case s.command != nil:
		return r.do(ctx, s.command)
	case !s.at.IsZero() || s.wait > 0:
		return r.move(s)
	}
	return r.expect(ctx, s.expect)
}

func (r *run) remember(cmd engine.Command) {
	for _, ref := range named(cmd) {
		if strings.TrimSpace(ref.Ticket) != "" {
			r.named[ref] = true
		}
	}
	apply, _ := cmd.(engine.Apply)
	for _, kind := range apply.File.Types {
		for _, stage := range kind.Stages {
			r.stages[engine.Fold(stage)] = true
		}
	}
}

func (r *run) do(ctx context.Context, cmd engine.Command) error {
	err := r.door.Do(ctx, cmd)
	if refusal, ok := errors.AsType[*engine.Error](err); ok && strings.HasPrefix(refusal.Field, "tickets[") {
		// A step's batch is a bare list.
		return engine.Errorf(refusal.Code, strings.TrimPrefix(refusal.Field, "tickets"), "%s", refusal.Message)
	}
	return err
}

func (r *run) move(s step) error {
	board, ok := r.door.(*Board)
	switch {
	case !ok:
		return errors.New("only a virtual clock can be moved")
	case s.at.IsZero():
		return board.moveTo(board.now.Add(time.Duration(s.wait)))
	}
	return board.moveTo(s.at)
}

func (r *run) refuse(ctx context.Context, s step) error {
	err := s.refusal.early
	if err == nil {
		before, readErr := r.state(ctx)
		if readErr != nil {
			return readErr
		}
		if err = r.do(ctx, s.command); err == nil {
			return errors.New("it was accepted")
		}
		if code := engine.CodeOf(err); code == "" || code == engine.Unavailable {
			return err
		}
		if err := r.unchanged(ctx, before); err != nil {
			return err
		}
	}
	if cause, _ := errors.AsType[*engine.Error](err); !strings.Contains(engine.Fold(cause.Error()), engine.Fold(s.refusal.because)) {
		return fmt.Errorf("it was refused, but not because of %q: %s", s.refusal.because, cause.Error())
	}
	return nil
}

// state is all that a refused step must leave as it was.
type state struct {
	items  map[engine.Ref]engine.Item
	events int
}

func (r *run) state(ctx context.Context) (state, error) {
	now := state{items: map[engine.Ref]engine.Item{}}
	for ref := range r.named {
		item, err := r.door.Item(ctx, ref)
		if err != nil && !missing(err) {
			return now, err
		}
		now.items[ref] = item
	}
	err := r.readEvents(ctx)
	now.events = len(r.events)
	return now, err
}

func (r *run) unchanged(ctx context.Context, before state) error {
	after, err := r.state(ctx)
	if err != nil {
		return err
	}
	for _, event := range r.events[before.events:] {
		// A real server mails in its own time, and records the refusal of a signal.
		if event.Kind != engine.EventNotified && event.Kind != engine.EventNotifyFailed && event.Kind != engine.EventRefused {
			return fmt.Errorf("it was refused, but left an event of kind %s", event.Kind)
		}
	}
	for ref, item := range before.items {
		if !reflect.DeepEqual(item, after.items[ref]) {
			return fmt.Errorf("it was refused, but changed %s", ref)
		}
	}
	return nil
}

func (r *run) readEvents(ctx context.Context) error {
	var last int64
	if len(r.events) > 0 {
		last = r.events[len(r.events)-1].Seq
	}
	events, err := r.door.Events(ctx, last)
	r.events = append(r.events, events...)
	return err
}

// missing reports whether a door has no such item, or could have none by that name.
func missing(err error) bool {
	return engine.CodeOf(err) == engine.NotFound || engine.CodeOf(err) == engine.Invalid
}
