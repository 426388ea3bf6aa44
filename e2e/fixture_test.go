package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	temporal "go.temporal.io/sdk/client"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/postgres"
	"github.com/allot/allot/internal/yamlfile"
	"github.com/allot/allot/protocol"
)

// twoGroups is the workspace of the tests of starting, stopping and restoring: two groups that
// share two of four people, each of whom may hold personCap tickets.
const (
	twoGroups = `
groups: [support, billing]
types: [{id: request, statuses: [new, resolved], done: [resolved]}]
people:
  - {id: asha, groups: [support]}
  - {id: ben, groups: [support, billing]}
  - {id: chen, groups: [support, billing]}
  - {id: dana, groups: [billing]}
rules: [{id: requests, type: request, groups: [support, billing], statuses: [new], max_active: 2}]`
	personCap = 2
)

func applyYAML(t *testing.T, c *client.Client, text string) {
	t.Helper()
	var file engine.Workspace
	require.NoError(t, yamlfile.Unmarshal("workspace.yaml", text, &file))
	_, err := c.Apply(t.Context(), file, client.ApplyOptions{})
	require.NoError(t, err)
}

// writeFile returns the path of a new temporary file.
func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func freeAddress(t *testing.T) string {
	address, err := harness.FreeAddress()
	require.NoError(t, err)
	return address
}

// restartablePostgres starts a server, and returns it with a function that starts it again on the same
// folder and port.
func restartablePostgres(t *testing.T) (_ *postgres.Server, restart func()) {
	port, err := harness.FreePort()
	require.NoError(t, err)
	options := postgres.Options{Dir: t.TempDir(), Port: port}
	start := func() *postgres.Server {
		server, err := postgres.Start(t.Context(), options)
		require.NoError(t, err)
		t.Cleanup(server.Stop)
		return server
	}
	return start(), func() { start() }
}

// historyOf returns the events of a run, or of the latest run if run is empty.
func historyOf(t *testing.T, c temporal.Client, id, run string) (all []*historypb.HistoryEvent) {
	for events := c.GetWorkflowHistory(t.Context(), id, run, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(t, err)
		all = append(all, event)
	}
	return all
}

func requestIn(id, group string) engine.Ticket {
	return engine.Ticket{ID: id, Type: engine.Set("request"), Group: engine.Set(group)}
}

func resolved(id string) engine.Ticket {
	return engine.Ticket{ID: id, Status: engine.Set("resolved")}
}

func createRequest(t *testing.T, c *client.Client, id string) engine.Item {
	t.Helper()
	item, err := c.Create(t.Context(), requestIn(id, "support"))
	require.NoError(t, err)
	return item
}

// awaitTicketWorkflow waits until the workflow of a ticket in the default workspace has a status.
func awaitTicketWorkflow(t *testing.T, c temporal.Client, ticket string, status enums.WorkflowExecutionStatus) {
	t.Helper()
	require.EventuallyWithT(t, func(poll *assert.CollectT) {
		run, err := c.DescribeWorkflowExecution(t.Context(), protocol.WorkflowID("default", engine.Ref{Ticket: ticket}), "")
		require.NoError(poll, err)
		require.Equal(poll, status, run.GetWorkflowExecutionInfo().GetStatus())
	}, harness.Patience, harness.Poll, "the workflow of %s", ticket)
}

// requireWorkflowCarriesOn checks that an open ticket has a workflow, which ends when the ticket does.
func requireWorkflowCarriesOn(t *testing.T, a *harness.Allot, ticket string) {
	t.Helper()
	c := a.Temporal(t)
	awaitTicketWorkflow(t, c, ticket, enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
	_, err := a.Client().Update(t.Context(), resolved(ticket))
	require.NoError(t, err)
	awaitTicketWorkflow(t, c, ticket, enums.WORKFLOW_EXECUTION_STATUS_COMPLETED)
}
