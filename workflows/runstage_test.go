package workflows_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

// sideBySide is a pipeline that runs its stages at once.
func sideBySide(ctx workflow.Context, starts []protocol.Start) (items []engine.Item, err error) {
	items = make([]engine.Item, len(starts))
	running := workflow.NewWaitGroup(ctx)
	for i, start := range starts {
		running.Go(ctx, func(ctx workflow.Context) {
			var failure error
			if items[i], failure = workflows.RunStage(ctx, start); failure != nil {
				err = failure
			}
		})
	}
	running.Wait(ctx)
	return items, err
}

func (s suite) pipeline(starts ...protocol.Start) (items []engine.Item, err error) {
	s.env.ExecuteWorkflow(sideBySide, starts)
	err = s.env.GetWorkflowResult(&items)
	return items, err
}

func inAnHour(stage engine.Item) (time.Duration, any) { return time.Hour, "by " + stage.Assignee }

func TestAShiftsStartHandsOutAWaitingStage(t *testing.T) {
	s := newSuite(t)
	s.People(inAnHour)
	items, err := s.pipeline(stageOf("e1", "Dub:Hindi"))
	require.NoError(t, err)
	require.JSONEq(t, `"by nila"`, string(items[0].Output))
	require.Equal(t, 14*time.Hour, s.env.Now().Sub(monday), "the shift starts at 22:00")
	require.Equal(t, engine.ReasonOffRoster, s.Mails()[0].Reason)
}

func TestManyWaitingStagesMakeTenMailsAndADigest(t *testing.T) {
	s := newSuite(t)
	s.People(inAnHour)
	var starts []protocol.Start
	for _, key := range "abcdefghijklm" {
		starts = append(starts, stageOf("e1", "dub:"+string(key)))
	}
	_, err := s.pipeline(starts...)
	require.NoError(t, err)
	require.Len(t, s.Mails(), 11)
	require.Equal(t, 3, s.Mails()[10].Count)
}

func TestAStageThatIsRunningIsJoined(t *testing.T) {
	s := newSuite(t)
	s.People(inAnHour)
	items, err := s.pipeline(stageOf("e1", "edit"), stageOf("e1", "edit"))
	require.NoError(t, err)
	require.Equal(t, items[0], items[1])
	require.Len(t, s.Events(engine.EventActivated), 1)
	require.Equal(t, time.Hour, s.env.Now().Sub(monday))
}

// The test suite starts each child in a goroutine, so a join can get ahead of the stage's own workflow. It takes many
// tries to be sure of seeing that.
func TestAJoinMayOvertakeItsStage(t *testing.T) {
	for range 100 {
		t.Run("", func(t *testing.T) {
			s := newSuite(t)
			s.People(inAnHour)
			items, err := s.pipeline(stageOf("e1", "dub:hindi"), stageOf("e1", "edit"), stageOf("e1", "edit"))
			require.NoError(t, err)
			require.Equal(t, items[1], items[2])
		})
	}
}

func TestCancellingAPipelineCancelsItsStages(t *testing.T) {
	s := newSuite(t)
	s.at(time.Hour, s.env.CancelWorkflow)
	_, err := s.pipeline(stageOf("e1", "edit"), stageOf("e1", "dub"), stageOf("e1", "dub"))
	require.True(t, temporal.IsCanceledError(err), err)
	require.Len(t, s.Events(engine.EventCancelled), 2)
}

func TestAStageThatSomeoneElseCancelsIsAnError(t *testing.T) {
	s := newSuite(t)
	s.at(time.Hour, func() { s.must(engine.Delete{Ticket: "e1"}) })
	_, err := s.pipeline(stageOf("e1", "edit"))
	require.True(t, protocol.Is(err, protocol.StageCancelled), err)
}

func TestAPipelineLearnsWhyItsStageWasRefused(t *testing.T) {
	s := newSuite(t)
	_, err := s.pipeline(stageOf("e1", "edti"))
	refusal, ok := errors.AsType[*engine.Error](protocol.Refusal(err))
	require.True(t, ok, err)
	require.Equal(t, engine.Invalid, refusal.Code)
	require.Contains(t, refusal.Message, `did you mean "edit"`)
}

func TestAStageOutlivesOneOfItsTwoPipelines(t *testing.T) {
	s := newSuite(t)
	s.People(inAnHour)
	s.env.ExecuteWorkflow(func(ctx workflow.Context) (item engine.Item, err error) {
		ctx = workflow.WithWorkflowTaskQueue(ctx, protocol.TaskQueue)
		leaving, leave := workflow.WithCancel(ctx)
		workflow.ExecuteChildWorkflow(leaving, protocol.RunStageWorkflow, stageOf("e1", "edit"))
		_ = workflow.Sleep(ctx, time.Minute)
		staying := workflow.ExecuteChildWorkflow(ctx, protocol.RunStageWorkflow, stageOf("e1", "edit"))
		_ = workflow.Sleep(ctx, time.Minute)
		leave()
		err = staying.Get(ctx, &item)
		return item, err
	})
	require.NoError(t, s.env.GetWorkflowError())
	require.Empty(t, s.Events(engine.EventCancelled))
}
