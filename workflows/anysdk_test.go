package workflows_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// requireFailure checks the workflow's own failure, which is all that another SDK's caller looks at.
func (s suite) requireFailure(failureType, text string) {
	failure, ok := errors.Unwrap(s.env.GetWorkflowError()).(*temporal.ApplicationError) //nolint:errorlint // it must not be wrapped
	require.True(s.t, ok, s.env.GetWorkflowError())
	require.Equal(s.t, failureType, failure.Type())
	require.Contains(s.t, failure.Message(), text)
}

func TestTheRunStageWorkflowEndsWithTheStage(t *testing.T) {
	s := newSuite(t)
	s.People(inAnHour)
	s.env.ExecuteWorkflow(protocol.RunStageWorkflow, stageOf("e1", "edit"))
	var item engine.Item
	require.NoError(t, s.env.GetWorkflowResult(&item))
	require.JSONEq(t, `"by asha"`, string(item.Output))
}

func TestTheRunStageWorkflowFailsWhenItsStageIsCancelled(t *testing.T) {
	s := newSuite(t)
	s.at(time.Hour, func() { s.must(engine.End{Ref: engine.Ref{Ticket: "e1", Stage: "edit"}, Cancel: true}) })
	s.env.ExecuteWorkflow(protocol.RunStageWorkflow, stageOf("e1", "edit"))
	s.requireFailure(protocol.StageCancelled, "e1/edit was cancelled")
}

func TestTheRunStageWorkflowRefusesBadInput(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ input, failureType, text string }{
		{`null`, "invalid", "the input is missing"},
		{`{"ticket": "e1", "stage": "edit"}`, "invalid", "ticket"},
		{`{"ticket": {"id": "e1"}, "stgae": "edit"}`, "invalid", "stgae"},
		{`{"ticket": {"id": "e1"}}`, "invalid", "must name the stage"},
		{`{"ticket": {"id": "e\u00001"}, "stage": "edit"}`, "invalid", "NUL"},
		{`{"stage": "edit"}`, "invalid", "ticket.id"},
		{`{"ticket": {"id": "e1"}, "stage": "edit"}`, "not_found", "e1"},
		{`{"ticket": {"id": "e1", "type": "episode", "status": "delivered"}, "stage": "edit"}`, "conflict", "reopen it"},
		{`{"ticket": {"id": "e1", "type": "episode"}, "stage": "dub"}`, "invalid", "use any other"},
	} {
		t.Run(c.input, func(t *testing.T) {
			s := newSuite(t)
			s.env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: "allot/default/stage/dub/e1"})
			s.env.ExecuteWorkflow(protocol.RunStageWorkflow, json.RawMessage(c.input))
			s.requireFailure(c.failureType, c.text)
		})
	}
}
