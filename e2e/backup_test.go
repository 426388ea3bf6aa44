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
	const tickets = 3*personCap + 1 // The last one waits.
	awaitAllRunning := func(t *testing.T, a *harness.Allot) {
		for n := range tickets {
			awaitTicketWorkflow(t, a.Temporal(t), fmt.Sprint("t", n), enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
		}
	}
	before := harness.Run(t, "serve", harness.Options{DatabaseURL: pgtest.URL(t)})
	harness.OutsideTemporal(t, before.TemporalAddress)
	applyYAML(t, before.Client(), twoGroups)
	for n := range tickets {
		createRequest(t, before.Client(), fmt.Sprint("t", n))
	}
	awaitAllRunning(t, before)
	timeline, err := before.Client().Timeline(t.Context(), "t0")
	require.NoError(t, err)
	backup := filepath.Join(t.TempDir(), "allot.dump")
	runPostgresTool(t, "pg_dump", "--format=custom", "--file="+backup, before.DatabaseURL)
	requireWorkflowCarriesOn(t, before, "t0")
	before.Close()

	restore := func(t *testing.T, temporal string) {
		database := pgtest.URL(t)
		runPostgresTool(t, "pg_restore", "--no-owner", "--single-transaction", "--dbname="+database, backup)
		after := harness.Run(t, "serve", harness.Options{DatabaseURL: database, TemporalAddress: temporal})
		restored, err := after.Client().Timeline(t.Context(), "t0")
		require.NoError(t, err)
		require.Equal(t, timeline, restored)
		awaitAllRunning(t, after)

		requireWorkflowCarriesOn(t, after, "t0")
		last, err := after.Client().Item(t.Context(), engine.Ref{Ticket: fmt.Sprint("t", tickets-1)})
		require.NoError(t, err)
		require.Equal(t, timeline[1].Assignee, string(last.Assignee), "the waiting ticket gets the freed slot")
	}
	t.Run("with Temporal ahead of the backup", func(t *testing.T) {
		t.Parallel()
		restore(t, before.TemporalAddress)
	})
	t.Run("with Temporal's state lost", func(t *testing.T) {
		t.Parallel()
		empty := freeAddress(t)
		harness.OutsideTemporal(t, empty)
		restore(t, empty)
	})
}
