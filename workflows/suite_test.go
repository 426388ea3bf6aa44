package workflows_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/testsuite"
	"go.uber.org/zap"

	"github.com/allot/allot/allottest"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/protocol"
)

var (
	monday = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	t1     = engine.Ref{Ticket: "t1"}
)

// suite is Temporal's test suite with the workspace of testdata/workspace.yaml.
type suite struct {
	*allottest.Workspace
	t   *testing.T
	env *testsuite.TestWorkflowEnvironment
}

func newSuite(t *testing.T) suite {
	t.Parallel()
	var base testsuite.WorkflowTestSuite
	base.SetLogger(logging.Temporal(zap.NewNop()))
	env := base.NewTestWorkflowEnvironment()
	env.SetStartTime(monday)
	env.SetTestTimeout(time.Minute)
	return suite{allottest.New(t, env, allottest.ReadFile(t, "testdata/workspace.yaml")), t, env}
}

func request(id string) engine.Ticket {
	return engine.Ticket{ID: id, Type: engine.Set("request"), Group: engine.Set("support")}
}

func stageOf(ticket, stage string) protocol.Start {
	return protocol.Start{Ticket: engine.Ticket{ID: ticket, Type: engine.Set("episode")}, Stage: stage}
}

// run runs an item's workflow to its end.
func (s suite) run(start protocol.Start) (item engine.Item, err error) {
	s.env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: protocol.WorkflowID(start.Workspace, start.Ref())})
	s.env.ExecuteWorkflow(protocol.WorkflowType(start.Ref()), start)
	err = s.env.GetWorkflowResult(&item)
	return item, err
}

func (s suite) mustRun(start protocol.Start) engine.Item {
	item, err := s.run(start)
	require.NoError(s.t, err)
	return item
}

// at does something that long after the start, and fails the test if it ends sooner.
func (s suite) at(when time.Duration, do func()) {
	done := false
	s.env.RegisterDelayedCallback(func() { done = true; do() }, when)
	s.t.Cleanup(func() { require.True(s.t, done, "the workflow ended before %v", when) })
}

func (s suite) must(command engine.Command) {
	_, err := s.Do(command)
	require.NoError(s.t, err)
}

func (s suite) signal(when time.Duration, name, payload string) {
	s.at(when, func() { s.env.SignalWorkflow(name, json.RawMessage(payload)) })
}

// answer is how and when an update ended.
type answer struct {
	item  engine.Item
	err   error
	after time.Duration
}

func (s suite) update(when time.Duration, name, payload string) *answer {
	a := &answer{after: -1}
	end := func(result any, err error) {
		a.item, _ = result.(engine.Item)
		a.err, a.after = err, s.env.Now().Sub(monday)
	}
	s.at(when, func() {
		callbacks := &testsuite.TestUpdateCallback{OnAccept: func() {}, OnReject: func(err error) { end(nil, err) }, OnComplete: end}
		s.env.UpdateWorkflow(name, "", callbacks, json.RawMessage(payload))
	})
	return a
}

func (s suite) state() (item engine.Item) {
	value, err := s.env.QueryWorkflow(protocol.State)
	require.NoError(s.t, err)
	require.NoError(s.t, value.Get(&item))
	return item
}

const (
	resolved  = `{"status": "resolved"}`
	completed = `{"status": "completed"}`
)
