package e2e

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/allottest"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

// carelessly runs a stage with the default parent close policy, which terminates it.
func carelessly(ctx workflow.Context, start protocol.Start) (item engine.Item, err error) {
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID: protocol.WorkflowID(start.Workspace, start.Ref()), TaskQueue: protocol.TaskQueue,
	})
	err = workflow.ExecuteChildWorkflow(ctx, protocol.StageWorkflow, start).Get(ctx, &item)
	return item, err
}

func joinCarelessly(ctx workflow.Context, start protocol.Start) (item engine.Item, err error) {
	err = workflow.ExecuteChildWorkflow(workflow.WithWorkflowTaskQueue(ctx, protocol.TaskQueue), protocol.JoinWorkflow, start).Get(ctx, &item)
	return item, err
}

func TestAParentThatEndsFreesItsStagesSlot(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pipeline          func(workflow.Context, protocol.Start) (engine.Item, error)
		terminate, joined bool
	}{
		"cancelled":                 {workflows.RunStage, false, false},
		"terminated":                {workflows.RunStage, true, false},
		"terminated with its child": {carelessly, true, false},
		"terminated after joining":  {workflows.RunStage, true, true},
		"terminated with its join":  {joinCarelessly, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDoors(t)
			first := d.stage("e1", "edit")
			if c.joined {
				d.running(d.activate(first).Ref())
			}
			parent := d.pipeline(c.pipeline, first)
			d.awaitChild(parent.GetID())
			d.await(first.Ref(), engine.Item.Held)
			next := d.activate(d.stage("e2", "edit"))
			require.Equal(t, engine.ReasonAtCapacity, next.Reason)

			if c.terminate {
				require.NoError(t, d.temporal.TerminateWorkflow(d.ctx, parent.GetID(), "", "enough"))
			} else {
				require.NoError(t, d.temporal.CancelWorkflow(d.ctx, parent.GetID(), ""))
			}
			d.await(next.Ref(), engine.Item.Held)
			require.Equal(t, engine.StageCancelled, d.must(d.http.Item(d.ctx, first.Ref())).Status)
		})
	}
}

// awaitChild waits until a child of the workflow has read its item.
func (d doors) awaitChild(parent string) {
	d.eventually(func(c *assert.CollectT) {
		described, err := d.temporal.DescribeWorkflowExecution(d.ctx, parent, "")
		require.NoError(c, err)
		require.NotEmpty(c, described.GetPendingChildren())
		child := described.GetPendingChildren()[0]
		require.NotEmpty(c, child.GetRunId())
		_, err = d.temporal.QueryWorkflow(d.ctx, child.GetWorkflowId(), child.GetRunId(), protocol.State)
		require.NoError(c, err)
	})
}

func TestRunStageJoinsAStageOpenedOverHTTP(t *testing.T) {
	d := openDoors(t)
	start := d.stage("e1", "Edit")
	d.running(d.activate(start).Ref())
	pipeline := d.runStage(start)
	d.awaitChild(pipeline.GetID())
	d.must(d.http.Send(d.ctx, engine.End{Ref: start.Ref(), Output: json.RawMessage(`{"cut": 1}`)}))

	var item engine.Item
	require.NoError(t, pipeline.Get(d.ctx, &item))
	require.EqualValues(t, "asha", item.Assignee)
	require.Equal(t, 1, item.Instance)
	require.JSONEq(t, `{"cut": 1}`, string(item.Output))
}

func TestRunStageOutlivesTheTerminationOfItsStagesWorkflow(t *testing.T) {
	d := openDoors(t)
	start := d.stage("e1", "edit")
	pipeline := d.runStage(start)
	d.running(start.Ref())
	require.NoError(t, d.temporal.TerminateWorkflow(d.ctx, d.id(start.Ref()), "", "by mistake"))
	d.must(d.http.Send(d.ctx, engine.End{Ref: start.Ref(), Output: json.RawMessage(`"cut"`)}))

	var item engine.Item
	require.NoError(t, pipeline.Get(d.ctx, &item))
	require.JSONEq(t, `"cut"`, string(item.Output))
	require.Len(t, d.events(engine.EventActivated), 1)
}

func TestAStageIsCompletedAndReactivatedBeforeItsWorkflowNotices(t *testing.T) {
	d, worker := openDoorsApart(t)
	start := d.stage("e1", "edit")
	pipeline := d.runStage(start)
	first := d.running(start.Ref()).GetExecution().GetRunId()

	require.NoError(t, worker.Stop())
	d.must(d.http.Send(d.ctx, engine.End{Ref: start.Ref(), Output: json.RawMessage(`"first cut"`)}))
	second := d.must(d.http.Send(d.ctx, engine.Activate{Ticket: engine.Ticket{ID: start.Ticket.ID}, Stage: start.Stage}))
	require.NoError(t, worker.Restart(d.ctx))

	var item engine.Item
	require.NoError(t, pipeline.Get(d.ctx, &item))
	require.Equal(t, 1, item.Instance)
	require.JSONEq(t, `"first cut"`, string(item.Output))
	require.NotEqual(t, first, d.running(start.Ref()).GetExecution().GetRunId())
	d.signal(start.Ref(), protocol.StatusChanged, `{"status": "completed"}`)
	require.Equal(t, second.Ref(), d.result(start.Ref()).Ref())
}

func TestAResentCompletionDoesNotEndTheNextInstance(t *testing.T) {
	d := openDoors(t)
	start := d.stage("e1", "edit")
	const completion = `{"status": "completed", "request_id": "r1"}`
	d.must(d.starter.Open(d.ctx, start))
	d.signal(start.Ref(), protocol.StatusChanged, completion)
	require.Equal(t, 1, d.result(start.Ref()).Instance)

	// A signal that comes with a start must not bring the stage back, either.
	require.NoError(t, d.starter.Signal(d.ctx, start.Ref(), protocol.StatusChanged, json.RawMessage(completion)))
	require.Equal(t, 1, d.result(start.Ref()).Instance)

	second := d.must(d.starter.Open(d.ctx, start))
	d.signal(start.Ref(), protocol.StatusChanged, completion)
	d.signal(start.Ref(), protocol.StatusChanged, `{"status": "completed", "instance": 1}`)
	require.True(t, d.must(d.starter.State(d.ctx, second.Ref())).Open)
	require.Len(t, d.events(engine.EventRefused), 1)

	d.must(d.starter.Complete(d.ctx, second.Ref(), "second cut"))
	require.JSONEq(t, `"second cut"`, string(d.must(d.starter.Result(d.ctx, second.Ref())).Output))
	d.awaitRun(d.id(start.Ref()), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED)
}

func TestTheStudioExampleProducesAnEpisode(t *testing.T) {
	d := openDoors(t)
	d.workspace, d.http = harness.Shared(t).Workspace(t)
	d.apply(allottest.ReadFile(t, "../examples/studio/studio.yaml"))

	studio := exec.CommandContext(d.ctx, "go", "run", "../examples/studio", "-workspace", d.workspace, "-episode", "ep-1")
	studio.Env = harness.Environment("TEMPORAL_ADDRESS=" + harness.Shared(t).TemporalAddress)
	printed, err := studio.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	require.Contains(t, string(printed), "script #1 by drafter\n")
	require.Contains(t, string(printed), "review:tamil #2 by ravi\n")
	require.Equal(t, 21, strings.Count(string(printed), " by "))
	require.Equal(t, "delivered", d.must(d.http.Item(d.ctx, engine.Ref{Ticket: "ep-1"})).Status)
	d.awaitRun(d.id(engine.Ref{Ticket: "ep-1"}), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED)
}
