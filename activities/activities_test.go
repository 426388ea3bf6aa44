package activities_test

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.uber.org/zap"

	"github.com/allot/allot/activities"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/internal/mail"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
	"github.com/allot/allot/protocol"
)

// fixture runs the activities on PostgreSQL. Its ticket "call" is with an agent, and its ticket
// "mail" waits with a mail due. The test plays the agent and the mail server.
type fixture struct {
	activities.Outside
	t      *testing.T
	store  *store.Store
	boards *dispatch.Dispatcher
	env    *testsuite.TestActivityEnvironment

	agent  func(ctx context.Context) (output json.RawMessage, err error)
	mailer func(address string) error
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(logging.Temporal(zap.NewNop()))
	f := &fixture{t: t, store: storetest.Open(t), env: suite.NewTestActivityEnvironment().SetTestTimeout(2 * time.Minute)}
	f.boards = dispatch.New(f.store, zap.NewNop(), nil)
	t.Cleanup(f.boards.Close)
	activities.Register(f.env, f.boards, f)

	f.do(engine.Apply{File: engine.Workspace{
		Groups: []string{"call", "mail"},
		Types:  []engine.Type{{ID: "request", Statuses: []string{"new", "done"}, Done: []string{"done"}}},
		People: []engine.Person{{ID: "lead", Email: engine.Set("lead@example.com")}},
		Agents: []engine.Agent{{ID: "bot", Kind: engine.AgentWebhook, URL: "https://bot.example.com"}},
		Rules: []engine.Rule{
			{ID: "call", Type: "request", Groups: []string{"call"}, Statuses: []string{"new"}, Agent: "bot"},
			{ID: "mail", Type: "request", Groups: []string{"mail"}, Statuses: []string{"new"}, Notify: []string{"lead"}},
		},
	}})
	for _, id := range []string{"call", "mail"} {
		f.do(engine.Create{Ticket: engine.Ticket{ID: id, Type: engine.Set("request"), Group: engine.Set(id)}})
	}
	return f
}

func (f *fixture) Call(ctx context.Context, _ string, call scheduler.Call, item, _ engine.Item) (*engine.Answer, error) {
	output, err := f.agent(ctx)
	if err != nil {
		return nil, err
	}
	return &engine.Answer{Ref: item.Ref(), Call: call.ID, Output: output}, nil
}

func (f *fixture) Mail(_ context.Context, _ string, notice mail.Notice) error {
	return f.mailer(notice.To.Email)
}

func (f *fixture) do(command engine.Command) scheduler.Result {
	result, err := f.boards.Do(f.t.Context(), protocol.DefaultWorkspace, dispatch.Request{Command: command})
	assert.NoError(f.t, err)
	return result
}

// due returns what runs the activity that is now due for one of the two tickets.
func (f *fixture) due(ticket string) (attempt func() error) {
	work := f.do(scheduler.Look{Ref: engine.Ref{Ticket: ticket}}).Work
	activity, out := protocol.NotifyActivity, protocol.Outgoing{Workspace: protocol.DefaultWorkspace, Ref: work.Item.Ref()}
	if work.Call != nil {
		activity, out.ID = protocol.AgentActivity, strconv.FormatInt(work.Call.ID, 10)
	} else {
		out.ID = work.Mails[0].ID
	}
	return func() error {
		_, err := f.env.ExecuteActivity(activity, out)
		return err
	}
}

func (f *fixture) events(kind engine.EventKind) []engine.Event {
	events, _, err := f.store.EventPage(f.t.Context(), protocol.DefaultWorkspace, store.EventQuery{Kinds: []engine.EventKind{kind}, Limit: 10})
	require.NoError(f.t, err)
	return events
}

var override = engine.Override{Ref: engine.Ref{Ticket: "call"}, Assignee: "lead"}

func TestACallThatIsNoLongerWantedIsEndedAndNotMadeAgain(t *testing.T) {
	for name, command := range map[string]engine.Command{
		"closed":     engine.Update{Ticket: engine.Ticket{ID: "call", Status: engine.Set("done")}},
		"deleted":    engine.Delete{Ticket: "call"},
		"overridden": override,
	} {
		t.Run(name, func(t *testing.T) {
			f, calls := newFixture(t), 0
			f.agent = func(ctx context.Context) (json.RawMessage, error) {
				calls++
				f.do(command)
				<-ctx.Done()
				return nil, outbound.Temporary("the call was ended")
			}
			attempt := f.due("call")
			require.ErrorContains(t, attempt(), "the call was ended")
			require.NoError(t, attempt())
			assert.Equal(t, 1, calls)
		})
	}
}

func TestAnAnswerSoonAfterAnOverrideIsStillRecorded(t *testing.T) {
	f := newFixture(t)
	f.agent = func(ctx context.Context) (json.RawMessage, error) {
		f.do(override)
		time.Sleep(5 * time.Second) // the call looks at its item meanwhile
		return []byte(`"late"`), ctx.Err()
	}
	require.NoError(t, f.due("call")())
	assert.JSONEq(t, `"late"`, string(f.events(engine.EventLateAnswer)[0].Output))
}

func TestAnAgentIsRetriedWhenItAsksAndAnswersOnce(t *testing.T) {
	f := newFixture(t)
	attempt := f.due("call")
	f.agent = func(context.Context) (json.RawMessage, error) {
		return nil, &outbound.Error{Message: "it answered 429", RetryAfter: 7 * time.Second}
	}
	var failure *temporal.ApplicationError
	require.ErrorAs(t, attempt(), &failure)
	assert.Equal(t, 7*time.Second, failure.NextRetryDelay())

	f.agent = func(context.Context) (json.RawMessage, error) { return []byte(`"a draft"`), nil }
	require.NoError(t, attempt())
	require.NoError(t, attempt())
	assert.Len(t, f.events(engine.EventAnswered), 1)
	assert.Empty(t, f.events(engine.EventLateAnswer))
}

func TestAnOutputPastTheLimitReturnsTheItem(t *testing.T) {
	f := newFixture(t)
	f.agent = func(context.Context) (json.RawMessage, error) {
		return json.Marshal(strings.Repeat("a", engine.MaxPayloadBytes))
	}
	require.NoError(t, f.due("call")())
	assert.Contains(t, f.events(engine.EventUnassigned)[0].Note, "the limit is 256 KiB")
}

func TestAMailIsRetriedUntilItIsSentOrRefusedForGood(t *testing.T) {
	for kind, last := range map[engine.EventKind]error{engine.EventNotified: nil, engine.EventNotifyFailed: outbound.Permanent("no such user")} {
		t.Run(string(kind), func(t *testing.T) {
			f := newFixture(t)
			attempt, outcomes := f.due("mail"), []error{outbound.Temporary("try later"), last}
			f.mailer = func(address string) (err error) {
				assert.Equal(t, "lead@example.com", address)
				err, outcomes = outcomes[0], outcomes[1:]
				return err
			}
			require.ErrorContains(t, attempt(), "try later")
			require.NoError(t, attempt())
			require.NoError(t, attempt())
			assert.Len(t, f.events(kind), 1)
		})
	}
}

func TestNoMailIsSentAboutAnItemThatHasAHolderByThen(t *testing.T) {
	f := newFixture(t)
	attempt := f.due("mail")
	f.mailer = func(string) error { return outbound.Temporary("a mail was sent") }
	f.do(engine.Override{Ref: engine.Ref{Ticket: "mail"}, Assignee: "lead"})
	require.NoError(t, attempt())
	assert.Empty(t, f.events(engine.EventNotified))
}
