// Package allottest runs Allot inside Temporal's test suite, so that a pipeline can be tested
// against the real engine and the real workflows, with no server and no database.
//
// The workspace keeps the test's time: when the suite skips ahead, shifts start, offers lapse and
// fallbacks fire, each at its own moment.
package allottest

import (
	"encoding/json"
	"slices"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/testsuite"

	"github.com/allot/allot/activities"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/yamlfile"
	"github.com/allot/allot/workflows"
)

// Workspace is one workspace in memory. It answers to whichever name the pipeline uses.
// To act on it in mid-test, call its methods from the environment's RegisterDelayedCallback.
type Workspace struct {
	t   testing.TB
	env *testsuite.TestWorkflowEnvironment

	mu      sync.Mutex
	name    string
	board   *scheduler.Board
	results map[string]scheduler.Result // by idempotency key
	events  []engine.Event
	alarm   time.Time // the deadline that the clock is set for
	horizon time.Time // when the clock stops, so that a pipeline that is stuck does not run through shifts for ever

	people func(engine.Item) (time.Duration, any)
	agents map[string]func(engine.Item) (any, error)
	mails  []Mail
}

// New registers Allot on env, and applies a workspace file at the environment's start time, so set
// that first. The workspace's clock runs for two years.
func New(t testing.TB, env *testsuite.TestWorkflowEnvironment, file engine.Workspace) *Workspace {
	t.Helper()
	w := &Workspace{
		t: t, env: env, board: scheduler.NewBoard(), results: map[string]scheduler.Result{},
		horizon: env.Now().AddDate(2, 0, 0), agents: map[string]func(engine.Item) (any, error){},
	}
	workflows.Register(env)
	activities.Register(env, boards{w}, outside{w})
	if _, err := w.Do(engine.Apply{File: file}); err != nil {
		t.Fatalf("the workspace file is refused: %v", err)
	}
	return w
}

// ReadFile reads a workspace file in YAML or JSON.
func ReadFile(t testing.TB, path string) (file engine.Workspace) {
	t.Helper()
	node, err := yamlfile.ReadFile(path)
	if err == nil {
		err = node.Decode(&file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// Do runs a command as if it came over HTTP, and wakes the workflows that it concerns.
func (w *Workspace) Do(command engine.Command) (engine.Result, error) {
	outcome := w.run(dispatch.Request{Command: command, Sender: scheduler.Sender{Actor: "test"}})[0]
	return outcome.Result.Result, outcome.Err
}

// People says how people work. Whenever one is given a stage, work returns how long they take and
// their output; the stage is then completed, if they still hold it. A negative time leaves it open.
func (w *Workspace) People(work func(stage engine.Item) (takes time.Duration, output any)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.people = work
}

// Agent says how a webhook or openai agent answers: at once, with an output, or with an error that
// hands the item back. Without this it never answers, and times out. A temporal agent is a
// workflow, so register or mock that on the environment.
func (w *Workspace) Agent(id string, answer func(item engine.Item) (output any, err error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.agents[engine.Fold(id)] = answer
}

// Item returns a ticket or a stage instance, and fails the test if there is none.
func (w *Workspace) Item(ref engine.Ref) engine.Item {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	item, err := w.board.Item(ref)
	if err != nil {
		w.t.Errorf("%s: %v", ref, err)
	}
	return item
}

// Events returns the event log so far: all of it, or the given kinds.
func (w *Workspace) Events(kinds ...engine.EventKind) []engine.Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.events), func(event engine.Event) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, event.Kind)
	})
}

// Mail is a mail that would have been sent.
type Mail struct {
	At      time.Time
	Address string
	// About is the item or, for a digest, the oldest of them.
	About engine.Ref
	// Kind is what happened to that item: assigned, offered, sla_warning or sla_breached. It is blank if nobody can take it.
	Kind engine.EventKind
	// Reason is why the item waits. A digest has none.
	Reason engine.Reason
	// Count is 1, or how many items a digest is about.
	Count int
}

// Mails returns the mails so far. Only an item whose workflow runs in the test is mailed about alone.
func (w *Workspace) Mails() []Mail {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.mails)
}

func (w *Workspace) marshal(output any) json.RawMessage {
	if output == nil {
		return nil
	}
	data, err := json.Marshal(output)
	if err != nil {
		w.t.Errorf("an output cannot be written as JSON: %v", err)
	}
	return data
}
