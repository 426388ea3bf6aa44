package e2e

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/e2e/neighbours"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

// The floods keep a whole machine busy, so these tests do not run beside the others.

// visit has a client's workspace ask for one of each thing that a worker does.
func visit(t *testing.T, a *harness.Allot, api *client.Client) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	quiet, err := neighbours.NewQuiet(ctx, api, a.Temporal(t))
	require.NoError(t, err)
	t.Cleanup(quiet.Close)
	waits, err := quiet.Visit(ctx)
	require.NoError(t, err)
	t.Log(waits)
}

func TestAnAgentThatNeverAnswersHoldsUpOnlyItsOwnCalls(t *testing.T) {
	a := harness.Dev(t, harness.Options{})
	silent, err := neighbours.Silent(t.Context(), a.Client())
	require.NoError(t, err)
	t.Cleanup(silent.Close)
	require.NoError(t, silent.Send(t.Context(), 600))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		metrics, _ := a.Get(t.Context(), "/metrics")
		assert.Contains(c, metrics, "allot_relay_pending 0\n")
		assert.Contains(c, metrics, `allot_calls_saturated{destination="agent silent",workspace="default"} 1`)
	}, harness.Patience, 10*harness.Poll)
	readiness, err := a.Get(t.Context(), "/readyz")
	require.NoError(t, err)
	assert.JSONEq(t, `{"status": "degraded", "postgres": "up", "temporal": "up", "saturated": ["calls"]}`, readiness)

	_, other := a.Workspace(t)
	visit(t, a, other)
	visit(t, a, a.Client())

	require.NoError(t, silent.Resolve(t.Context()))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		readiness, _ := a.Get(t.Context(), "/readyz")
		assert.Zero(c, silent.Held.Load())
		assert.Contains(c, readiness, `"ready"`)
	}, harness.Patience, harness.Poll)
}

func TestAFloodOfAgentCallsIsPassedByOtherWork(t *testing.T) {
	const tickets = 20_000
	a := harness.Dev(t, harness.Options{})
	prompt, err := neighbours.Prompt(t.Context(), a.Client())
	require.NoError(t, err)
	t.Cleanup(prompt.Close)
	require.NoError(t, prompt.Send(t.Context(), tickets))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		readiness, _ := a.Get(t.Context(), "/readyz")
		assert.Contains(c, readiness, `"saturated":["relay"]`)
	}, harness.Patience, 10*harness.Poll)

	_, other := a.Workspace(t)
	visit(t, a, other)
	visit(t, a, a.Client())
	assert.Positive(t, prompt.Answered.Load())
	assert.Less(t, prompt.Answered.Load(), int64(tickets/2), "the other work waited for the flood")
}

// The starts are made before there is a worker, so that all of them wait in Temporal's queue.
func TestAFloodOfStartsThroughTemporalIsPassedByAnotherWorkspace(t *testing.T) {
	const tickets = 2000
	ctx, host := t.Context(), harness.Dev(t, harness.Options{})
	temporal, err := host.Namespace(ctx, "apart")
	require.NoError(t, err)
	defer temporal.Close()
	where := harness.Options{DatabaseURL: pgtest.URL(t), TemporalAddress: host.TemporalAddress, Env: []string{"TEMPORAL_NAMESPACE=apart", "ALLOT_NO_WORKER=true"}}
	server := harness.Run(t, "serve", where)
	start := func(count int) *client.Client {
		workspace, api := server.Workspace(t)
		_, err := api.Do(ctx, engine.Apply{File: engine.Workspace{Types: []engine.Type{{ID: "request", Statuses: []string{"new"}}}}})
		require.NoError(t, err)
		for i := range count {
			_, err := starter.New(temporal, workspace).Start(ctx, protocol.Start{Ticket: engine.Ticket{ID: fmt.Sprint("t", i), Type: engine.Set("request")}})
			require.NoError(t, err)
		}
		return api
	}
	flooded, quiet := start(tickets), start(1)

	harness.Run(t, "worker", where)
	require.Eventually(t, func() bool { _, err := quiet.Item(ctx, engine.Ref{Ticket: "t0"}); return err == nil }, harness.Patience, harness.Poll)
	stats, err := flooded.Stats(ctx)
	require.NoError(t, err)
	assert.Less(t, stats.Open, tickets/2, "the other workspace waited for the flood")
}
