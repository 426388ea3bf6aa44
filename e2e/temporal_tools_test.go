package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/protocol"
)

// temporalSays runs the temporal command against an instance.
func temporalSays(t *testing.T, a *harness.Allot, args ...string) string {
	t.Helper()
	path, err := harness.TemporalCommand()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Env = harness.Environment("TEMPORAL_ADDRESS=" + a.TemporalAddress)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestTheTemporalCommandShowsSummariesAndDetails(t *testing.T) {
	d, a := openDoors(t), harness.Shared(t)
	in := " in `" + d.workspace + "`"
	shows := func(id, summary string, details ...string) {
		t.Helper()
		d.awaitRun(id, enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING)
		assert.Contains(t, temporalSays(t, a, "workflow", "describe", "-w", id), summary)
		metadata := temporalSays(t, a, "workflow", "metadata", "-w", id)
		for _, detail := range append(details, summary) {
			assert.Contains(t, metadata, detail)
		}
	}

	overHTTP := d.request("t/1")
	overHTTP.Title = engine.Set("[Click](x) `now`")
	first := d.must(d.http.Create(d.ctx, overHTTP)).Ref()
	shows(d.id(first), "Ticket `t/1`"+in, "Title: `` [Click](x) `now` ``", "Held by `asha`.", "("+a.URL+"/w/"+d.workspace+"/tickets/t%2F1)")

	second := d.begin(protocol.Start{Ticket: d.request("t2")})
	shows(d.id(second), "Ticket `t2`"+in, engine.ReasonAtCapacity.Sentence())
	d.must(d.starter.Override(d.ctx, second, "ben", "lead", ""))
	shows(d.id(second), "Ticket `t2`"+in, "Held by `ben`.")

	d.runStage(d.stage("e1", "script"))
	shows(d.id(d.stage("e1", "script").Ref()), "Stage `script` of ticket `e1`"+in, engine.ReasonNoRule.Sentence())
	shows(protocol.ClockID("default"), "Deadlines in `default`")

	// Neither a start by another SDK nor a run that continued as new has a summary, so the details repeat it.
	other := d.id(engine.Ref{Ticket: "t3"})
	_, err := d.temporal.ExecuteWorkflow(d.ctx, temporal.StartWorkflowOptions{ID: other, TaskQueue: protocol.TaskQueue},
		protocol.TicketWorkflow, protocol.Start{Workspace: d.workspace, Ticket: d.request("t3")})
	require.NoError(t, err)
	shows(other, "", "Ticket `t3`"+in, "No holder.")
	continued, _ := recordings["continued-as-new"](d)
	shows(continued, "", "Stage `edit` of ticket `e1`"+in)
}

// lists waits until a query finds just these items of the workspace.
func (d doors) lists(query string, refs ...engine.Ref) {
	d.t.Helper()
	var want []string
	for _, ref := range refs {
		want = append(want, d.id(ref))
	}
	d.eventually(func(c *assert.CollectT) {
		page, err := d.temporal.ListWorkflow(d.ctx, &workflowservice.ListWorkflowExecutionsRequest{Query: `AllotWorkspace = "` + d.workspace + `" AND ` + query})
		require.NoError(c, err)
		var found []string
		for _, run := range page.GetExecutions() {
			found = append(found, run.GetExecution().GetWorkflowId())
		}
		require.ElementsMatch(c, want, found, query)
	})
}

func (d doors) upserts(ref engine.Ref) (all []*historypb.HistoryEvent) {
	for _, event := range historyOf(d.t, d.temporal, d.id(ref), "") {
		if event.GetEventType() == enumspb.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES {
			all = append(all, event)
		}
	}
	return all
}

func TestSearchAttributesAreTurnedOnAndOffUnderRunningWorkflows(t *testing.T) {
	t.Parallel()
	where := harness.Options{DatabaseURL: pgtest.URL(t), TemporalAddress: freeAddress(t)}
	harness.OutsideTemporal(t, where.TemporalAddress)
	a := harness.Run(t, "serve", where)
	d := doorsOf(t, a)
	restart := func(setting string) {
		require.NoError(t, a.Stop())
		a.Env = append(a.Env, "ALLOT_SEARCH_ATTRIBUTES="+setting)
		require.NoError(t, a.Restart(d.ctx))
	}
	held, waiting := d.begin(protocol.Start{Ticket: d.request("t1")}), d.begin(protocol.Start{Ticket: d.request("t2")})
	require.Empty(t, d.upserts(held))

	env := []string{"DATABASE_URL=" + where.DatabaseURL, "TEMPORAL_ADDRESS=" + where.TemporalAddress}
	early := harness.Command(t, env, "worker", "--search-attributes", "--log-level", "error")
	require.NotZero(t, early.Code)
	require.Contains(t, early.Stderr, "run 'allot search-attributes'")
	require.Equal(t, 1, strings.Count(early.Stderr, "\n"), early.Stderr)
	require.Contains(t, harness.Command(t, env, "search-attributes").Stdout, "Added AllotWorkspace")
	again := harness.Command(t, env, "search-attributes")
	require.Zero(t, again.Code, again.Stderr)
	require.NotContains(t, again.Stdout, "Added")

	restart("true")
	for range 3 {
		d.must(d.starter.State(d.ctx, held))
		d.must(d.starter.State(d.ctx, waiting))
	}
	require.Len(t, d.upserts(held), 1, "only a change is written")
	stage := d.begin(d.stage("e1", "dub"))
	d.lists(`AllotType = "request" AND AllotHolder = "asha"`, held)
	d.lists(`AllotReason = "at_capacity"`, waiting)
	d.lists(`AllotStage = "dub"`, stage)
	d.must(d.starter.Override(d.ctx, waiting, "ben", "lead", ""))
	d.lists(`AllotHolder = "ben" AND AllotReason IS NULL`, waiting)
	require.Contains(t, temporalSays(t, a, "workflow", "list", "--query", `AllotHolder = "ben"`), d.id(waiting))

	continued, _ := recordings["continued-as-new"](d)
	_, edit := protocol.ParseID(continued)
	require.Empty(t, d.upserts(edit), "a run inherits them")

	restart("false")
	d.must(d.starter.Update(d.ctx, resolved("t2")))
	require.False(t, d.result(waiting).Open)
	require.Len(t, d.upserts(waiting), 2)
	if *record {
		saveHistory(t, "search-attributes", &historypb.History{Events: historyOf(t, d.temporal, d.id(waiting), "")})
	}
}
