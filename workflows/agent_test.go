package workflows_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func TestAnAgentCompletesAStageThatHasWaited(t *testing.T) {
	s := newSuite(t)
	s.Agent("drafter", func(item engine.Item) (any, error) { return "a draft of " + item.ID, nil })
	item := s.mustRun(stageOf("e1", "script"))
	require.EqualValues(t, "drafter", item.Agent)
	require.JSONEq(t, `"a draft of e1"`, string(item.Output))
	require.Equal(t, 5*time.Minute, s.env.Now().Sub(monday))
	require.Empty(t, s.Mails())
}

func TestTheLeadHearsOfAnAgentThatHandsBackOrTimesOut(t *testing.T) {
	for how, agent := range map[engine.How]func(engine.Item) (any, error){
		engine.HowHandedBack: func(engine.Item) (any, error) { return nil, errors.New("too long for me") },
		engine.HowTimedOut:   nil,
	} {
		t.Run(string(how), func(t *testing.T) {
			s := newSuite(t)
			s.Agent("drafter", agent)
			s.at(20*time.Minute, func() {
				require.False(t, s.state().Held())
				require.Len(t, s.Mails(), 1)
			})
			s.signal(30*time.Minute, protocol.StatusChanged, `{"status": "cancelled"}`)
			require.Equal(t, engine.StageCancelled, s.mustRun(stageOf("e1", "script")).Status)
			require.Equal(t, how, s.Events(engine.EventUnassigned)[0].How)
		})
	}
}

func TestADeadMailServerHoldsUpNoOverride(t *testing.T) {
	s := newSuite(t)
	s.env.OnActivity(protocol.NotifyActivity, mock.Anything, mock.Anything).Return(errors.New("connection refused"))
	overridden := s.update(time.Minute, protocol.Override, `{"assignee": "ben", "actor": "lead"}`)
	s.signal(2*time.Minute, protocol.StatusChanged, completed)
	s.mustRun(stageOf("e1", "dub"))
	require.EqualValues(t, "ben", overridden.item.Assignee)
	require.Equal(t, time.Minute, overridden.after)
}

func outline(s suite, run func(workflow.Context, protocol.Job) (any, error)) {
	s.env.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: "Outline"})
}

func TestATemporalAgentsResultIsTheOutput(t *testing.T) {
	s := newSuite(t)
	outline(s, func(ctx workflow.Context, job protocol.Job) (any, error) {
		return []any{job.Ticket.ID, job.Input, workflow.GetInfo(ctx).TaskQueueName}, workflow.Sleep(ctx, time.Minute)
	})
	start := stageOf("e1", "outline")
	start.Input = []byte(`{"acts": 3}`)
	require.JSONEq(t, `["e1", {"acts": 3}, "outlines"]`, string(s.mustRun(start).Output))
}

func TestATemporalAgentThatDoesNotFinishLosesTheItem(t *testing.T) {
	for name, c := range map[string]struct {
		takes time.Duration
		err   error
		how   engine.How
	}{
		"hands back": {0, temporal.NewApplicationError("not my genre", protocol.HandBack), engine.HowHandedBack},
		"fails":      {0, errors.New("out of ideas"), engine.HowFailed},
		"is empty":   {0, nil, engine.HowFailed},
		"is slow":    {24 * time.Hour, nil, engine.HowTimedOut},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSuite(t)
			ended := false
			outline(s, func(ctx workflow.Context, _ protocol.Job) (any, error) {
				err := workflow.Sleep(ctx, c.takes)
				ended = true
				if err != nil {
					return nil, err
				}
				return nil, c.err
			})
			s.at(15*time.Minute, func() { require.True(t, ended) })
			s.signal(time.Hour, protocol.StatusChanged, completed)
			require.False(t, s.mustRun(stageOf("e1", "outline")).Held())
			require.Equal(t, c.how, s.Events(engine.EventUnassigned)[0].How)
		})
	}
}

func TestTheLateAnswerOfATemporalAgentIsRecordedAndIgnored(t *testing.T) {
	s := newSuite(t)
	outline(s, func(ctx workflow.Context, _ protocol.Job) (any, error) {
		ctx, _ = workflow.NewDisconnectedContext(ctx)
		return "an outline", workflow.Sleep(ctx, 5*time.Minute)
	})
	s.signal(time.Minute, protocol.Override, `{"assignee": "ben", "actor": "lead"}`)
	s.signal(time.Hour, protocol.StatusChanged, `{"status": "completed", "output": "by hand"}`)
	require.JSONEq(t, `"by hand"`, string(s.mustRun(stageOf("e1", "outline")).Output))
	require.Len(t, s.Events(engine.EventLateAnswer), 1)
}
