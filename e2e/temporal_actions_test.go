package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

// actions counts what Temporal Cloud would bill for a finished workflow and its children, as docs/workflows.md says.
func (d doors) actions(id string) (count int) {
	d.awaitRun(id, enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED)
	marked := map[int64]bool{} // the workflow tasks that ran local activities
	for _, event := range historyOf(d.t, d.temporal, id, "") {
		switch event.GetEventType() {
		case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED, enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED,
			enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED, enumspb.EVENT_TYPE_TIMER_STARTED,
			enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED, enumspb.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES,
			enumspb.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED:
			count++
		case enumspb.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED:
			count += d.actions(event.GetChildWorkflowExecutionStartedEventAttributes().GetWorkflowExecution().GetWorkflowId())
		case enumspb.EVENT_TYPE_MARKER_RECORDED:
			marked[event.GetMarkerRecordedEventAttributes().GetWorkflowTaskCompletedEventId()] = true
		}
	}
	return count + len(marked)
}

func (d doors) stageActions(pipeline pipelineFunc) int {
	run := d.pipeline(pipeline, d.stage("e1", "edit"))
	d.running(editOfE1)
	d.must(d.http.Send(d.ctx, engine.End{Ref: editOfE1}))
	return d.actions(run.GetID()) - 1 // less the pipeline's own start
}

// awaitState waits until a workflow's own view of its item passes a test.
func (d doors) awaitState(ref engine.Ref, passes func(engine.Item) bool) {
	d.eventually(func(c *assert.CollectT) {
		var item engine.Item
		state, err := d.temporal.QueryWorkflow(d.ctx, d.id(ref), "", protocol.State)
		require.NoError(c, err)
		require.NoError(c, state.Get(&item))
		require.True(c, passes(item))
	})
}

// editAndResolve takes a ticket through its life over HTTP, and lets its workflow see each change.
func (d doors) editAndResolve() engine.Ref {
	ref := d.must(d.http.Create(d.ctx, d.request("t1"))).Ref()
	d.awaitState(ref, engine.Item.Held)
	d.must(d.http.Update(d.ctx, engine.Ticket{ID: "t1", Title: engine.Set("Edited")}))
	d.awaitState(ref, func(item engine.Item) bool { return item.Title == "Edited" })
	d.resolve("t1")
	return ref
}

func TestATicketThatIsCreatedEditedAndClosedCostsFourActions(t *testing.T) {
	d := openDoors(t)
	require.Equal(t, 4, d.actions(d.id(d.editAndResolve())))
}

func TestTheCostInActions(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		documented int
		count      func(d doors) int
	}{
		"a ticket": {3, func(d doors) int {
			ref := d.begin(protocol.Start{Ticket: d.request("t1")})
			d.resolve("t1")
			return d.actions(d.id(ref))
		}},
		"a ticket that waits": {4, func(d doors) int {
			d.must(d.http.Create(d.ctx, d.request("t0")))
			ref := d.must(d.http.Create(d.ctx, d.request("t1"))).Ref()
			d.running(ref)
			d.resolve("t0")
			d.awaitState(ref, engine.Item.Held)
			d.resolve("t1")
			return d.actions(d.id(ref))
		}},
		"a stage in Go":      {5, func(d doors) int { return d.stageActions(workflows.RunStage) }},
		"a stage in any SDK": {7, func(d doors) int { return d.stageActions(asAnySDK) }},
		"closing a ticket": {3, func(d doors) int {
			d.must(d.http.Create(d.ctx, d.request("t1")))
			return 1 + d.actions(d.startAllot(protocol.CloseTicketWorkflow, protocol.Close{Workspace: d.workspace, Ticket: "t1"}).GetID()) // a child costs one more
		}},
	} {
		t.Run(name, func(t *testing.T) {
			count := c.count(openDoors(t))
			t.Log(count, "actions")
			require.LessOrEqual(t, count, c.documented+2, "a busy relay may wake a workflow once more")
		})
	}
}
