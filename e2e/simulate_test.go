package e2e

import (
	"encoding/json"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/simulate"
)

// simulationFiles writes a workspace in which ben gets what has waited a moment, a draft and rates.
func simulationFiles(t *testing.T) (today, draft, rates string) {
	t.Helper()
	return writeFile(t, "today.yaml", `
groups: [support, reserve]
types: [{id: request, statuses: [new, resolved], done: [resolved]}]
people: [{id: asha, groups: [support]}, {id: ben, groups: [reserve]}]
rules:
  - {id: support, type: request, groups: [support], statuses: [new], max_active: 1}
  - {id: overflow, type: request, groups: [support], statuses: [new], max_active: 1, after: 300ms, from_groups: [reserve]}`),
		writeFile(t, "draft.yaml", "people:\n  - {id: chen, groups: [support]}\nslas: [{id: solve, type: request, within: 30m}]"),
		writeFile(t, "rates.yaml", "duration: 100h\narrivals:\n  - {ticket: {type: request, group: support}, per_hour: 10, handling: 10m}")
}

func TestSimulateRepeatsWhatTheLiveClockDid(t *testing.T) {
	t.Parallel()
	a, ctx := harness.Shared(t), t.Context()
	_, c := a.Workspace(t)
	env := []string{"ALLOT_URL=" + a.URL, "ALLOT_KEY=" + c.Key}
	today, draft, _ := simulationFiles(t)
	require.Zero(t, harness.Command(t, env, "apply", today).Code)
	for i := range 3 {
		_, err := c.Create(ctx, requestIn(strconv.Itoa(i), "support"))
		require.NoError(t, err)
	}
	for _, id := range []string{"1", "2", "0"} {
		require.Eventually(t, func() bool {
			item, err := c.Item(ctx, engine.Ref{Ticket: id})
			return err == nil && item.Held()
		}, harness.Patience, harness.Poll)
		_, err := c.Update(ctx, resolved(id))
		require.NoError(t, err)
	}
	before, err := c.Stats(ctx)
	require.NoError(t, err)

	out := harness.Command(t, env, "simulate", draft, "--json")
	var report simulate.Report
	require.NoError(t, json.Unmarshal([]byte(out.Stdout), &report), out.Stderr)
	assert.Equal(t, []int{3, 3}, []int{report.Today.Recorded, report.Today.AsRecorded})
	assert.Less(t, report.Draft.Wait.Mean, report.Today.Wait.Mean)
	after, err := c.Stats(ctx)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestSimulateNeedsNoServerForRates(t *testing.T) {
	t.Parallel()
	today, draft, rates := simulationFiles(t)
	out := harness.Command(t, nil, "simulate", draft, "--today", today, "--traffic", rates)
	require.Zero(t, out.Code, out.Stderr)
	for _, line := range []string{`TODAY +DRAFT`, `Wait, p95 +\d`, `cap \(at_capacity\) +\d+%`, `PEAK BACKLOG`, `chen +- +\d+ items`, `solve +- +[\d.]+% \(\d+ met`} {
		assert.Regexp(t, line, out.Stdout)
	}

	require.NoError(t, os.WriteFile(rates, []byte("duration: 1h\narrivals:\n  - ticket: {type: reqest}\n    per_hour: 1\n    handling: 1m"), 0o600))
	out = harness.Command(t, nil, "simulate", "--today", today, "--traffic", rates)
	assert.Regexp(t, `rates.yaml:3.*arrivals\[0\].ticket.type.*did you mean "request"`, out.Stderr)
}
