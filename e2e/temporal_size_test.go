package e2e

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	temporal "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

// largest returns the longest text of a unit that a stage takes as its input or output.
func largest(unit string) string {
	return strings.Repeat(unit, (engine.MaxPayloadBytes-len(`""`))/len(unit))
}

func quoted(text string) json.RawMessage { return json.RawMessage(`"` + text + `"`) }

func textOf(t *testing.T, payload json.RawMessage) (text string) {
	require.NoError(t, json.Unmarshal(payload, &text))
	return text
}

// largestStage has an input and a title that the SDK would write six times as long.
func (d doors) largestStage(stage string) protocol.Start {
	start := d.stage("e1", stage)
	start.Ticket.Title, start.Input = engine.Set(strings.Repeat("&", engine.MaxTicketBytes)), quoted(largest("<"))
	return start
}

// measure runs a stage and returns the lengths of its texts, so that only Allot's payloads are large.
func measure(start protocol.Start) func(workflow.Context, protocol.Start) (engine.Item, error) {
	return func(ctx workflow.Context, _ protocol.Start) (engine.Item, error) {
		item, err := workflows.RunStage(ctx, start)
		return engine.Item{Title: strconv.Itoa(len(item.Input)) + " " + strconv.Itoa(len(item.Output))}, err
	}
}

const bothAtTheLimit = "262144 262144"

func (d doors) requireNoRunWasCutShort(ref engine.Ref) {
	d.awaitRun(d.id(ref), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED)
	for _, event := range historyOf(d.t, d.temporal, d.id(ref), "") {
		require.NotContains(d.t, []enumspb.WorkflowTaskFailedCause{
			enumspb.WORKFLOW_TASK_FAILED_CAUSE_GRPC_MESSAGE_TOO_LARGE, enumspb.WORKFLOW_TASK_FAILED_CAUSE_PAYLOADS_TOO_LARGE,
		}, event.GetWorkflowTaskFailedEventAttributes().GetCause())
	}
}

func TestAStageOfMarkupAtEveryLimitPassesThroughTheRunStageWorkflow(t *testing.T) {
	d := openDoors(t)
	start := d.largestStage("edit")
	input, err := protocol.Unescaped(start)
	require.NoError(t, err)
	run := d.startAllot(protocol.RunStageWorkflow, input)
	d.running(start.Ref())
	d.must(d.http.Send(d.ctx, engine.End{Ref: start.Ref(), Output: quoted(largest(">"))}))
	var item engine.Item
	require.NoError(t, run.Get(d.ctx, &item))
	require.Len(t, item.Input, 256<<10)
	require.Len(t, item.Output, 256<<10)
}

func TestAStageOfMarkupAtEveryLimitReachesItsParent(t *testing.T) {
	for _, joined := range []bool{false, true} {
		t.Run("joined "+strconv.FormatBool(joined), func(t *testing.T) {
			d := openDoors(t)
			start := d.largestStage("edit")
			if joined {
				d.must(d.starter.Open(d.ctx, start))
			}
			pipeline := d.pipeline(measure(start), d.stage("e1", "edit"))
			d.awaitChild(pipeline.GetID())
			assert.Equal(t, largest("<"), textOf(t, d.must(d.starter.AwaitAssignment(d.ctx, d.await(start.Ref(), engine.Item.Held).Ref())).Input))

			completed := d.must(d.starter.Complete(d.ctx, start.Ref(), largest(">")))
			assert.Equal(t, largest(">"), textOf(t, completed.Output))
			var measured engine.Item
			require.NoError(t, pipeline.Get(d.ctx, &measured))
			assert.Equal(t, bothAtTheLimit, measured.Title)
			d.requireNoRunWasCutShort(start.Ref())

			answer, err := d.temporal.QueryWorkflow(d.ctx, d.id(start.Ref()), "", protocol.State)
			require.NoError(t, err)
			require.NoError(t, answer.Get(&completed))
			assert.Equal(t, largest(">"), textOf(t, completed.Output))
		})
	}
}

func TestNineCallersAwaitTheLargestStage(t *testing.T) {
	d := openDoors(t)
	start := d.largestStage("dub") // nobody can take it
	ref := d.begin(start)
	var waiting []temporal.WorkflowUpdateHandle
	for len(waiting) < 9 {
		run := d.running(ref).GetExecution().GetRunId()
		handle, err := d.temporal.UpdateWorkflow(d.ctx, temporal.UpdateWorkflowOptions{
			WorkflowID: d.id(ref), UpdateName: protocol.AwaitAssignment, WaitForStage: temporal.WorkflowUpdateStageAccepted,
		})
		require.NoError(t, err)
		waiting = append(waiting, handle)
		require.Equal(t, run, d.running(ref).GetExecution().GetRunId(), "with %d callers, the run continued as new", len(waiting))
	}
	d.must(d.starter.Complete(d.ctx, ref, largest("a")))
	for _, handle := range waiting {
		var item engine.Item
		require.NoError(t, handle.Get(d.ctx, &item))
		assert.Equal(t, largest("a"), textOf(t, item.Output))
	}
	d.requireNoRunWasCutShort(ref)
}

func TestACrowdOfUpdatesToTheLargestStageIsAnswered(t *testing.T) {
	d := openDoors(t)
	ref := d.begin(d.largestStage("edit"))
	var crowd errgroup.Group
	for i := range 8 {
		crowd.Go(func() (err error) {
			for j := 0; j < 3 && err == nil; j++ {
				_, err = d.starter.Override(d.ctx, ref, []string{"asha", "ben"}[(i+j)%2], "lead", "")
			}
			return err
		})
	}
	require.NoError(t, crowd.Wait())
	d.must(d.starter.Complete(d.ctx, ref, largest(">")))
	d.requireNoRunWasCutShort(ref)
}

func TestATemporalAgentGetsAndGivesMarkupUpToTheLimit(t *testing.T) {
	for name, output := range map[string]string{"at the limit": largest(">"), "past it": largest(">") + ">"} {
		t.Run(name, func(t *testing.T) {
			d := openDoors(t)
			d.fallBackToWorkflow(func(_ workflow.Context, job protocol.Job) (string, error) {
				assert.Len(t, job.Input, engine.MaxPayloadBytes)
				return output, nil
			})

			item := d.await(d.begin(d.largestStage("script")), func(item engine.Item) bool { return item.Agent == "" || !item.Open })
			if name == "at the limit" {
				assert.Equal(t, output, textOf(t, item.Output))
			} else {
				assert.Contains(t, d.events(engine.EventUnassigned)[0].Note, "262145 bytes long; the limit is 256 KiB")
			}
		})
	}
}

func TestAnInputPastTheLimitIsRefusedWithItsTrueSize(t *testing.T) {
	for size, cause := range map[int]string{engine.MaxPayloadBytes: "is 262146 bytes long", 3 << 20: "256 KiB each"} {
		t.Run(strconv.Itoa(size), func(t *testing.T) {
			d := openDoors(t)
			start := d.stage("e1", "edit")
			start.Input = quoted(strings.Repeat("<", size))
			_, opened := d.starter.Open(d.ctx, start)
			for _, err := range []error{opened, protocol.Refusal(d.pipeline(measure(start), d.stage("e1", "edit")).Get(d.ctx, nil))} {
				assert.Equal(t, engine.TooLarge, engine.CodeOf(err))
				assert.ErrorContains(t, err, cause)
			}
		})
	}
}

func TestAWebhookAgentsEscapesDoNotCountTowardsTheLimit(t *testing.T) {
	d := openDoors(t)
	answer, err := json.Marshal(map[string]string{"output": largest("<")})
	require.NoError(t, err)
	d.fallBackTo(engine.Agent{Kind: engine.AgentWebhook, URL: d.answering(string(answer))})
	item := d.await(d.activate(d.stage("e1", "script")).Ref(), func(item engine.Item) bool { return item.Agent == "" || !item.Open })
	assert.Equal(t, largest("<"), textOf(t, item.Output))
}
