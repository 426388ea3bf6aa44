package workflows_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func TestTheClockSleepsUntilEachDeadlineOrAWake(t *testing.T) {
	s := newSuite(t)
	start := stageOf("e1", "dub")
	s.must(engine.Activate{Ticket: start.Ticket, Stage: start.Stage})
	var ticks []time.Duration
	s.env.SetOnLocalActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) {
		ticks = append(ticks, s.env.Now().Sub(monday))
	})
	s.at(time.Hour, func() { s.env.SignalWorkflow(protocol.Wake, nil) })
	s.at(14*time.Hour, func() {
		s.env.SetContinueAsNewSuggested(true)
		s.env.SignalWorkflow(protocol.Wake, nil)
	})
	s.env.ExecuteWorkflow(protocol.ClockWorkflow, protocol.DefaultWorkspace)
	require.True(t, workflow.IsContinueAsNewError(s.env.GetWorkflowError()))
	require.Equal(t, []time.Duration{0, time.Hour, 13 * time.Hour}, ticks)
}

func TestADeadReceiverSlowsNoOtherAndTheSenderEndsWithItsWebhooks(t *testing.T) {
	s := newSuite(t)
	s.must(engine.Apply{File: engine.Workspace{Webhooks: []engine.Webhook{
		{ID: "dead", URL: "https://dead.example.com"}, {ID: "live", URL: "https://live.example.com"},
	}}})
	var (
		mu        sync.Mutex
		delivered []time.Duration
	)
	s.env.OnActivity(protocol.DeliverActivity, mock.Anything, mock.Anything).Return(func(_ context.Context, out protocol.Outgoing) (bool, error) {
		if out.ID == "dead" {
			return false, errors.New("connection refused")
		}
		mu.Lock()
		defer mu.Unlock()
		delivered = append(delivered, s.env.Now().Sub(monday))
		return len(delivered) == 1, nil
	})
	s.at(time.Minute, func() { s.env.SignalWorkflow(protocol.Wake, nil) })
	s.at(2*time.Minute, func() {
		s.must(engine.Apply{Remove: engine.Removal{Webhooks: []string{"dead", "live"}}})
		s.env.SignalWorkflow(protocol.Wake, nil)
	})
	s.env.ExecuteWorkflow(protocol.WebhooksWorkflow, protocol.DefaultWorkspace)
	require.NoError(t, s.env.GetWorkflowError())
	require.Equal(t, []time.Duration{0, 0, time.Minute}, delivered)
}
