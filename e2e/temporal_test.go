package e2e

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	temporal "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/allottest"
	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
	"github.com/allot/allot/workflows"
)

// doors is both ways into a new workspace that holds testdata/temporal.yaml.
type doors struct {
	t         *testing.T
	ctx       context.Context
	workspace string
	http      *client.Client
	temporal  temporal.Client
	starter   *starter.Client
}

func openDoors(t *testing.T) doors {
	t.Parallel()
	return doorsOf(t, harness.Shared(t))
}

// openDoorsApart has servers of its own, with a worker that the test may stop.
func openDoorsApart(t *testing.T) (doors, *harness.Allot) {
	t.Parallel()
	address := freeAddress(t)
	harness.OutsideTemporal(t, address)
	where := harness.Options{DatabaseURL: pgtest.URL(t), TemporalAddress: address}
	require.Zero(t, harness.Command(t, []string{"DATABASE_URL=" + where.DatabaseURL}, "migrate").Code)
	worker := harness.Run(t, "worker", where)
	where.Args = []string{"--no-worker"}
	return doorsOf(t, harness.Run(t, "serve", where)), worker
}

func doorsOf(t *testing.T, allot *harness.Allot) doors {
	ctx, cancel := context.WithTimeout(t.Context(), 5*harness.Patience)
	t.Cleanup(cancel)
	d := doors{t: t, ctx: ctx, temporal: allot.Temporal(t)}
	d.workspace, d.http = allot.Workspace(t)
	d.starter = starter.New(d.temporal, d.workspace)
	d.apply(allottest.ReadFile(t, "testdata/temporal.yaml"))
	return d
}

func (d doors) apply(file engine.Workspace) {
	_, err := d.http.Apply(d.ctx, file, client.ApplyOptions{})
	require.NoError(d.t, err)
}

func (d doors) must(item engine.Item, err error) engine.Item {
	d.t.Helper()
	require.NoError(d.t, err)
	return item
}

func (d doors) id(ref engine.Ref) string { return protocol.WorkflowID(d.workspace, ref) }

func (doors) request(id string) engine.Ticket { return requestIn(id, "support") }

func (d doors) stage(ticket, stage string) protocol.Start {
	return protocol.Start{Workspace: d.workspace, Ticket: engine.Ticket{ID: ticket, Type: engine.Set("episode")}, Stage: stage}
}

// activate opens a stage over HTTP.
func (d doors) activate(start protocol.Start) engine.Item {
	_, err := d.http.Do(d.ctx, engine.Put{Tickets: []engine.Ticket{start.Ticket}})
	require.NoError(d.t, err)
	return d.must(d.http.Send(d.ctx, engine.Activate{Ticket: engine.Ticket{ID: start.Ticket.ID}, Stage: start.Stage}))
}

func (d doors) resolve(id string) {
	d.must(d.http.Update(d.ctx, resolved(id)))
}

// signal sends plain JSON, as another SDK would.
func (d doors) signal(ref engine.Ref, name, payload string) {
	require.NoError(d.t, d.temporal.SignalWorkflow(d.ctx, d.id(ref), "", name, json.RawMessage(payload)))
}

func (d doors) eventually(check func(c *assert.CollectT)) {
	d.t.Helper()
	require.EventuallyWithT(d.t, check, harness.Patience, harness.Poll)
}

// await waits until the item, as HTTP has it, is as wanted.
func (d doors) await(ref engine.Ref, wanted func(engine.Item) bool) (item engine.Item) {
	d.t.Helper()
	d.eventually(func(c *assert.CollectT) {
		var err error
		item, err = d.http.Item(d.ctx, ref)
		require.NoError(c, err)
		require.True(c, wanted(item), "%+v", item)
	})
	return item
}

// awaitRun waits until the latest run with the id has the status, and has finished a task.
func (d doors) awaitRun(id string, status enumspb.WorkflowExecutionStatus) (run *workflowpb.WorkflowExecutionInfo) {
	d.t.Helper()
	settled := func() bool {
		described, err := d.temporal.DescribeWorkflowExecution(d.ctx, id, "")
		run = described.GetWorkflowExecutionInfo()
		return err == nil && run.GetStatus() == status && described.GetPendingWorkflowTask() == nil && run.GetHistoryLength() > 1
	}
	if !settled() {
		require.Eventually(d.t, settled, harness.Patience, harness.Poll, "%s is not %v", id, status)
	}
	return run
}

func (d doors) running(ref engine.Ref) *workflowpb.WorkflowExecutionInfo {
	d.t.Helper()
	return d.awaitRun(d.id(ref), enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING)
}

// result waits for the latest run of an item, and those that continue it.
func (d doors) result(ref engine.Ref) (item engine.Item) {
	d.t.Helper()
	require.NoError(d.t, d.temporal.GetWorkflow(d.ctx, d.id(ref), "").Get(d.ctx, &item))
	return item
}

func (d doors) events(kind engine.EventKind) (events []engine.Event) {
	for event, err := range d.http.AllEvents(d.ctx, client.EventFilter{}) {
		require.NoError(d.t, err)
		events = append(events, event)
	}
	return slices.DeleteFunc(events, func(event engine.Event) bool { return event.Kind != kind })
}

// startWorker serves one workflow on a task queue until the test ends.
func startWorker(t *testing.T, c temporal.Client, queue, name string, run any) {
	w := worker.New(c, queue, worker.Options{DeadlockDetectionTimeout: harness.Patience})
	w.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: name})
	require.NoError(t, w.Start())
	t.Cleanup(w.Stop)
}

// pipeline starts a workflow of a user's own, on a worker that has none of Allot's.
func (d doors) pipeline(run func(workflow.Context, protocol.Start) (engine.Item, error), start protocol.Start) temporal.WorkflowRun {
	queue := d.workspace + "/pipeline/" + rand.Text()
	startWorker(d.t, d.temporal, queue, "Pipeline", run)
	started, err := d.temporal.ExecuteWorkflow(d.ctx, temporal.StartWorkflowOptions{TaskQueue: queue}, "Pipeline", start)
	require.NoError(d.t, err)
	return started
}

func (d doors) runStage(start protocol.Start) temporal.WorkflowRun {
	return d.pipeline(workflows.RunStage, start)
}
