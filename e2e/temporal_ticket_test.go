package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/scenario"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

func TestScenariosThroughTemporal(t *testing.T) {
	t.Parallel()
	allot := harness.Shared(t)
	c := allot.Temporal(t)
	eachLiveScenario(t, func(t *testing.T, s scenario.Scenario) {
		t.Parallel()
		workspace, admin := allot.Workspace(t)
		door := scenario.Temporal{HTTP: scenario.HTTP{Client: admin}, Starter: starter.New(c, workspace)}
		require.NoError(t, s.Run(t.Context(), door))
	})
}

func TestPlainJSONDrivesATicket(t *testing.T) {
	d := openDoors(t)
	ref := engine.Ref{Ticket: "acme/app#12"}
	options := temporal.StartWorkflowOptions{
		ID: "allot/" + d.workspace + "/ticket/acme/app#12", TaskQueue: "allot",
		WorkflowIDConflictPolicy: enumspb.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}
	input := map[string]any{"workspace": d.workspace, "ticket": map[string]any{"id": ref.Ticket, "type": "request", "group": "support"}}
	awaited, err := d.temporal.UpdateWithStartWorkflow(d.ctx, temporal.UpdateWithStartWorkflowOptions{
		StartWorkflowOperation: d.temporal.NewWithStartWorkflowOperation(options, "allot.Ticket", input),
		UpdateOptions:          temporal.UpdateWorkflowOptions{UpdateName: "await-assignment", WaitForStage: temporal.WorkflowUpdateStageCompleted},
	})
	require.NoError(t, err)
	var item map[string]any
	require.NoError(t, awaited.Get(d.ctx, &item))
	require.Equal(t, "asha", item["assignee"])

	require.NoError(t, d.temporal.SignalWorkflow(d.ctx, options.ID, "", "override", []byte("{not json")))
	d.signal(ref, "overide", `{}`)
	d.signal(ref, "override", `{"assignee": "ben", "actor": "lead"}`)
	d.await(ref, func(item engine.Item) bool { return item.Assignee == "ben" })
	d.signal(ref, "status-changed", `{"status": "resolved"}`)
	require.Equal(t, "resolved", d.result(ref).Status)
	require.Len(t, d.events(engine.EventRefused), 2)
}

func TestAnIDThatIsNotASCIIReachesItsWorkflow(t *testing.T) {
	d := openDoors(t)
	ref := d.must(d.http.Create(d.ctx, d.request("टिकट ü-1"))).Ref()
	require.EqualValues(t, "ben", d.must(d.starter.Override(d.ctx, ref, "ben", "lead", "")).Assignee)
	d.resolve(ref.Ticket)
	d.awaitRelay()
	require.False(t, d.must(d.starter.Result(d.ctx, ref)).Open)
}

func TestABadStartFailsOnceAndNamesItsCause(t *testing.T) {
	d := openDoors(t)
	for workspace, cause := range map[string]string{d.workspace: `ticket.type: unknown type "reqest"`, "nowhere": `unknown workspace "nowhere"`} {
		start := protocol.Start{Ticket: engine.Ticket{ID: "t1", Type: engine.Set("reqest")}}
		run, err := starter.New(d.temporal, workspace).Start(d.ctx, start)
		require.NoError(t, err)
		require.ErrorContains(t, protocol.Refusal(run.Get(d.ctx, nil)), cause)
		_, err = starter.New(d.temporal, workspace).Open(d.ctx, start)
		require.ErrorContains(t, err, cause)
		require.NotEmpty(t, engine.CodeOf(err))
	}
}

func TestAStartIsNotDroppedByARunningWorkflow(t *testing.T) {
	d := openDoors(t)
	ticket := d.request("t1")
	d.running(d.must(d.http.Create(d.ctx, ticket)).Ref())
	ticket.Title = engine.Set("printer on fire")
	run, err := d.starter.Start(d.ctx, protocol.Start{Ticket: ticket})
	require.NoError(t, err)
	d.resolve("t1")
	var item engine.Item
	require.NoError(t, run.Get(d.ctx, &item))
	require.Equal(t, "printer on fire", item.Title)

	reopened := d.must(d.starter.Update(d.ctx, engine.Ticket{ID: "t1", Status: engine.Set("new")}))
	require.True(t, reopened.Open)
	require.NoError(t, d.temporal.CancelWorkflow(d.ctx, d.id(item.Ref()), ""))
	d.awaitRun(d.id(item.Ref()), enumspb.WORKFLOW_EXECUTION_STATUS_CANCELED)
	require.Len(t, d.events(engine.EventDeleted), 1)
}

func TestOneFreedSlotAmongAThousandWakesOnlyTheWinner(t *testing.T) {
	d := openDoors(t)
	held := d.must(d.http.Create(d.ctx, d.request("held"))).Ref()
	var waiting []engine.Ticket
	for i := range 1000 {
		waiting = append(waiting, d.request(fmt.Sprint("t", i)))
	}
	const winner = 617
	waiting[winner].CreatedAt = engine.Set(time.Now().Add(-time.Hour))
	_, err := d.http.Do(d.ctx, engine.Put{Tickets: waiting})
	require.NoError(t, err)
	lengths := func() (events []int64) {
		for _, ticket := range waiting {
			events = append(events, d.running(engine.Ref{Ticket: ticket.ID}).GetHistoryLength())
		}
		return events
	}
	d.awaitRelay()
	d.running(held)
	before := lengths()

	d.resolve("held")
	require.False(t, d.result(held).Open)
	d.eventually(func(c *assert.CollectT) {
		var item engine.Item
		state, err := d.temporal.QueryWorkflow(d.ctx, d.id(engine.Ref{Ticket: waiting[winner].ID}), "", protocol.State)
		require.NoError(c, err)
		require.NoError(c, state.Get(&item))
		require.EqualValues(c, "asha", item.Assignee)
	})
	d.awaitRelay()
	after := lengths()
	require.Greater(t, after[winner], before[winner])
	after[winner] = before[winner]
	require.Equal(t, before, after)
}

// awaitRelay waits until no wake is queued for the workspace. One whose call timed out is sent again.
func (d doors) awaitRelay() {
	conn, err := pgx.Connect(d.ctx, harness.Shared(d.t).DatabaseURL)
	require.NoError(d.t, err)
	defer conn.Close(d.ctx)
	for queued := true; queued; time.Sleep(4 * harness.Poll) {
		require.NoError(d.t, conn.QueryRow(d.ctx,
			`SELECT EXISTS (SELECT FROM wakes JOIN workspaces ON num = workspace WHERE id = $1)`, d.workspace).Scan(&queued))
	}
}

func TestMoreThanTenThousandSignalsToOneItemLoseNone(t *testing.T) {
	d := openDoors(t)
	ref := d.must(d.starter.Open(d.ctx, protocol.Start{Ticket: d.request("t1")})).Ref()
	first := d.running(ref).GetExecution().GetRunId()
	const senders, each = 8, 1260
	var sending errgroup.Group
	for sender := range senders {
		sending.Go(func() (err error) {
			for i := 0; i < each && err == nil; i++ {
				err = d.temporal.SignalWorkflow(d.ctx, d.id(ref), "", protocol.StatusChanged, json.RawMessage(fmt.Sprintf(`{"title": "%d %d"}`, sender, i)))
				// The senders can starve the workflow until Temporal refuses more; a refused signal is sent again.
				if _, full := errors.AsType[*serviceerror.InvalidArgument](err); full {
					time.Sleep(time.Second)
					i, err = i-1, nil
				}
			}
			return err
		})
	}
	require.NoError(t, sending.Wait())
	d.signal(ref, protocol.StatusChanged, `{"status": "resolved"}`)
	d.result(ref)
	require.NotEqual(t, first, d.awaitRun(d.id(ref), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED).GetExecution().GetRunId())

	updates, next := d.events(engine.EventUpdated), make([]int, senders)
	require.Len(t, updates, senders*each+1)
	for _, update := range updates[:senders*each] {
		var sender, i int
		_, err := fmt.Sscan(update.Changes.Title.Value, &sender, &i)
		require.NoError(t, err)
		require.Equal(t, next[sender], i, "each sender's signals keep their order")
		next[sender]++
	}
}

func TestATerminatedWorkflowComesBack(t *testing.T) {
	d := openDoors(t)
	long := d.stage(strings.Repeat("t", engine.MaxIDBytes), "edit:"+strings.Repeat("k", 60))
	refs := []engine.Ref{d.must(d.http.Create(d.ctx, d.request("t1"))).Ref(), d.must(d.starter.Open(d.ctx, long)).Ref()}
	for _, ref := range refs {
		d.running(ref)
		require.NoError(t, d.temporal.TerminateWorkflow(d.ctx, d.id(ref), "", "by mistake"))
	}
	for _, ref := range refs {
		d.running(ref)
		require.True(t, d.must(d.http.Item(d.ctx, ref)).Open)
	}
}

func TestTheSweepBringsBackAWorkflowThatWasDeleted(t *testing.T) {
	d, worker := openDoorsApart(t)
	ref := d.must(d.starter.Open(d.ctx, protocol.Start{Ticket: d.request("t1")})).Ref()
	d.awaitRun(protocol.ClockID(protocol.DefaultWorkspace), enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING)
	require.NoError(t, worker.Stop())
	_, err := d.temporal.WorkflowService().DeleteWorkflowExecution(d.ctx, &workflowservice.DeleteWorkflowExecutionRequest{
		Namespace: temporal.DefaultNamespace, WorkflowExecution: d.running(ref).GetExecution(),
	})
	require.NoError(t, err)
	d.eventually(func(c *assert.CollectT) {
		_, err := d.temporal.DescribeWorkflowExecution(d.ctx, d.id(ref), "")
		require.ErrorAs(c, err, new(*serviceerror.NotFound))
	})
	require.NoError(t, worker.Restart(d.ctx))
	d.running(ref)
}

func TestTheClockActsWithNoOtherEventEvenAfterItIsTerminated(t *testing.T) {
	d := openDoors(t)
	d.apply(engine.Workspace{Rules: []engine.Rule{{ID: "late", Type: "episode", Stage: "script", Role: "editor", After: engine.Duration(3 * time.Second)}}})
	for _, ticket := range []string{"e1", "e2"} {
		require.Equal(t, engine.ReasonNotYet, d.activate(d.stage(ticket, "script")).Reason)
		clock := d.awaitRun(protocol.ClockID(d.workspace), enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING).GetExecution()
		if ticket == "e2" {
			require.NoError(t, d.temporal.TerminateWorkflow(d.ctx, clock.GetWorkflowId(), "", "by mistake"))
		}
		// Reading moves no clock, unlike any message to the stage.
		d.await(engine.Ref{Ticket: ticket, Stage: "script"}, engine.Item.Held)
	}
}
