package workflows_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

func withTicketsToClose(t *testing.T) suite {
	s := newSuite(t)
	s.must(engine.Apply{File: engine.Workspace{Types: []engine.Type{
		{ID: "film", Statuses: []string{"new", "shelved", "shipped"}, Done: []string{"shipped", "shelved"}},
		{ID: "note", Statuses: []string{"new"}},
	}}})
	for _, id := range []string{"film", "note"} {
		s.must(engine.Create{Ticket: engine.Ticket{ID: id, Type: engine.Set(id)}})
	}
	return s
}

func TestAPipelineClosesItsTicket(t *testing.T) {
	s := withTicketsToClose(t)
	s.env.ExecuteWorkflow(func(ctx workflow.Context) (statuses []string, err error) {
		for _, status := range []string{"", "", "Shelved", ""} {
			ticket, err := workflows.CloseTicket(ctx, protocol.Close{Ticket: "film", Status: status})
			if err != nil {
				return nil, err
			}
			statuses = append(statuses, ticket.Status)
		}
		return statuses, nil
	})
	var statuses []string
	require.NoError(t, s.env.GetWorkflowResult(&statuses))
	require.Equal(t, []string{"shipped", "shipped", "shelved", "shelved"}, statuses)
	require.Len(t, s.Events(engine.EventClosed), 1)
}

func TestClosingATicketIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ input, failureType, text string }{
		{`null`, "invalid", "ticket: is missing"},
		{`{"ticket": {"id": "film"}}`, "invalid", "ticket"},
		{`{"ticket": "flim"}`, "not_found", "flim"},
		{`{"ticket": "note"}`, "invalid", `the type "note" has no done status`},
		{`{"ticket": "film", "status": "new"}`, "invalid", "use one of: shipped, shelved"},
	} {
		t.Run(c.input, func(t *testing.T) {
			s := withTicketsToClose(t)
			s.env.ExecuteWorkflow(protocol.CloseTicketWorkflow, json.RawMessage(c.input))
			s.requireFailure(c.failureType, c.text)
		})
	}
}
