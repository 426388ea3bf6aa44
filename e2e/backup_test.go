package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/embedded/postgres"
)

func runPostgresTool(t *testing.T, name string, args ...string) {
	t.Helper()
	bin, err := postgres.Programs(t.Context(), 0)
	require.NoError(t, err)
	output, err := exec.CommandContext(t.Context(), filepath.Join(bin, name), args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// The commands are those of docs/operating.md.
func TestABackupOfPostgreSQLAloneBringsEverythingBack(t *testing.T) {
	t.Parallel()
	before := harness.Dev(t, harness.Options{})
	openTwoDesks(t, before.Client())
	const tickets = 3*deskCap + 1
	for n := range tickets {
		id := createAtDesk(t, before.Client(), fmt.Sprint("t", n)).ID
		awaitTicketWorkflow(t, before.Temporal(t), id, enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
	}
	timeline, err := before.Client().Timeline(t.Context(), "t0")
	require.NoError(t, err)
	backup := filepath.Join(t.TempDir(), "allot.dump")
	runPostgresTool(t, "pg_dump", "--format=custom", "--file="+backup, before.DatabaseURL)
	before.Close()

	database := pgtest.URL(t)
	runPostgresTool(t, "pg_restore", "--no-owner", "--single-transaction", "--dbname="+database, backup)
	empty, err := harness.FreeAddress()
	require.NoError(t, err)
	harness.OutsideTemporal(t, empty)
	after := harness.Run(t, "serve", harness.Options{DatabaseURL: database, TemporalAddress: empty})

	restored, err := after.Client().Timeline(t.Context(), "t0")
	require.NoError(t, err)
	require.Equal(t, timeline, restored)
	for n := range tickets {
		awaitTicketWorkflow(t, after.Temporal(t), fmt.Sprint("t", n), enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
	}
	requireWorkflowCarriesOn(t, after, "t0")
	last, err := after.Client().Item(t.Context(), engine.Ref{Ticket: fmt.Sprint("t", tickets-1)})
	require.NoError(t, err)
	require.Equal(t, timeline[1].Assignee, string(last.Assignee), "the ticket that was waiting gets the freed slot")
}
