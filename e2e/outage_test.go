package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

// serveOneSlot starts allot serve on a workspace in which asha takes one ticket at a time.
func serveOneSlot(t *testing.T, options harness.Options) *harness.Allot {
	t.Helper()
	server := harness.Run(t, "serve", options)
	applyYAML(t, server.Client(), `
groups: [support]
types: [{id: request, statuses: [new, done], done: [done]}]
people: [{id: asha, groups: [support]}]
rules: [{id: support, type: request, groups: [support], statuses: [new], max_active: 1}]`)
	return server
}

// stallWriters takes the lock that every round needs, until the transaction ends.
func stallWriters(t *testing.T, server *harness.Allot) pgx.Tx {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), server.DatabaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	tx, err := conn.Begin(t.Context())
	require.NoError(t, err)
	_, err = tx.Exec(t.Context(), `SELECT FROM heads FOR UPDATE`)
	require.NoError(t, err)
	return tx
}

func TestOverloadIsRefusedAtOnceAndChangesNothing(t *testing.T) {
	t.Parallel()
	server := serveOneSlot(t, harness.Options{DatabaseURL: pgtest.URL(t), Args: []string{"--no-worker"}})
	stall := stallWriters(t, server)

	// The writer can take a queue's worth into its round before it stalls, and a queue's worth can wait.
	const requests = 2200
	answers := make(chan *http.Response, requests)
	var callers sync.WaitGroup
	for n := range requests {
		callers.Go(func() {
			body := fmt.Sprintf(`{"id": "t%d", "type": "request", "group": "support"}`, n)
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/v1/tickets", strings.NewReader(body))
			request.Header.Set("Authorization", "Bearer "+server.Key)
			if response, err := http.DefaultClient.Do(request); assert.NoError(t, err) {
				_ = response.Body.Close()
				answers <- response
			}
		})
	}
	require.Eventually(t, func() bool { return len(answers) > 0 }, harness.Patience, harness.Poll, "nothing was refused while the writer stood still")
	require.NoError(t, stall.Rollback(t.Context()))
	callers.Wait()
	close(answers)

	statuses := map[int]int{}
	for response := range answers {
		statuses[response.StatusCode]++
		if response.StatusCode != http.StatusCreated {
			require.Equal(t, http.StatusServiceUnavailable, response.StatusCode)
			require.Regexp(t, `^[1-9]\d*$`, response.Header.Get("Retry-After"))
		}
	}
	assert.Positive(t, statuses[http.StatusCreated])
	assert.Positive(t, statuses[http.StatusServiceUnavailable])
	stats, err := server.Client().Stats(t.Context())
	require.NoError(t, err)
	assert.Equal(t, statuses[http.StatusCreated], stats.Open)
}

func TestSIGTERMFinishesARoundInFlight(t *testing.T) {
	t.Parallel()
	server := serveOneSlot(t, harness.Options{DatabaseURL: pgtest.URL(t), Args: []string{"--no-worker"}})
	stall := stallWriters(t, server)
	var caller sync.WaitGroup
	caller.Go(func() {
		item, err := server.Client().Create(t.Context(), requestIn("t1", "support"))
		assert.NoError(t, err)
		assert.EqualValues(t, "asha", item.Assignee)
	})
	require.Eventually(t, func() (blocked bool) {
		const blocking = `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`
		return stall.QueryRow(t.Context(), blocking).Scan(&blocked) == nil && blocked
	}, harness.Patience, harness.Poll)

	server.Signal(syscall.SIGTERM)
	require.Eventually(t, func() bool {
		_, err := server.Get(t.Context(), "/readyz")
		return err != nil
	}, harness.Patience, harness.Poll)
	require.NoError(t, stall.Rollback(t.Context()))
	caller.Wait()
	<-server.Done()
	require.NoError(t, server.Stop(), "its exit status")
}

func TestWorkflowsWaitWhilePostgreSQLIsDown(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	database, restart := restartablePostgres(t)
	url, err := database.Database(ctx, "allot")
	require.NoError(t, err)
	server := serveOneSlot(t, harness.Options{DatabaseURL: url})
	harness.OutsideTemporal(t, server.TemporalAddress)
	temporal := server.Temporal(t)
	pipeline, first := starter.New(temporal, ""), engine.Ref{Ticket: "t1"}
	firstRun, err := pipeline.Start(ctx, protocol.Start{Ticket: requestIn("t1", "support")})
	require.NoError(t, err)
	_, err = pipeline.Send(ctx, first, protocol.CapacityFreed, protocol.Envelope{})
	require.NoError(t, err)

	database.Stop()
	require.NoError(t, pipeline.Signal(ctx, first, protocol.StatusChanged, engine.Ticket{Status: engine.Set("done")}))
	secondRun, err := pipeline.Start(ctx, protocol.Start{Ticket: requestIn("t2", "support")})
	require.NoError(t, err)
	require.Eventually(t, func() bool { return strings.Count(server.Log(), "the database is unavailable") >= 6 },
		harness.Patience, harness.Poll, "both workflows keep trying")

	restart()
	var closed engine.Item
	require.NoError(t, firstRun.Get(ctx, &closed))
	assert.Equal(t, "done", closed.Status)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		item, err := server.Client().Item(ctx, engine.Ref{Ticket: "t2"})
		require.NoError(c, err)
		assert.EqualValues(c, "asha", item.Assignee)
	}, harness.Patience, harness.Poll)
	second, err := temporal.DescribeWorkflowExecution(ctx, secondRun.GetID(), secondRun.GetRunID())
	require.NoError(t, err)
	assert.Equal(t, enums.WORKFLOW_EXECUTION_STATUS_RUNNING, second.GetWorkflowExecutionInfo().GetStatus())
}
