package e2e

import (
	"bytes"
	"compress/gzip"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/zap"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

var record = flag.Bool("record", false, "save each history of TestLivesReplay that workflows/testdata/histories lacks")

// recordings each take a workflow down one path, and return its id and run id for a replay.
var recordings = map[string]func(d doors) (id, run string){
	"assigned-at-once": func(d doors) (string, string) {
		ref := d.begin(protocol.Start{Ticket: d.request("t1")})
		d.signal(ref, protocol.StatusChanged, `{"status": "resolved"}`)
		return d.ended(ref)
	},
	"waited-then-freed": func(d doors) (string, string) {
		d.must(d.http.Create(d.ctx, d.request("t0")))
		ref := d.must(d.http.Create(d.ctx, d.request("t1"))).Ref()
		d.running(ref)
		time.AfterFunc(time.Second, func() { _, _ = d.http.Do(d.ctx, engine.Delete{Ticket: "t0"}) })
		d.must(d.starter.AwaitAssignment(d.ctx, ref))
		d.resolve("t1")
		return d.ended(ref)
	},
	"edited": func(d doors) (string, string) { return d.ended(d.editAndResolve()) },
	"overridden": func(d doors) (string, string) {
		ref := d.begin(d.stage("e1", "edit"))
		d.must(d.starter.Override(d.ctx, ref, "ben", "lead", "knows the show"))
		d.signal(ref, "overide", `{}`)
		d.running(ref)
		d.signal(ref, protocol.Override, `{"assignee": null, "actor": "lead"}`)
		d.must(d.starter.Complete(d.ctx, ref, "cut"))
		return d.ended(ref)
	},
	"mailed": func(d doors) (string, string) {
		ref := d.begin(d.stage("e1", "dub"))
		d.eventually(func(c *assert.CollectT) { require.Len(c, d.events(engine.EventNotified), 1) })
		d.must(d.starter.Cancel(d.ctx, ref))
		return d.ended(ref)
	},
	"agent": func(d doors) (string, string) {
		d.fallBackTo(engine.Agent{Kind: engine.AgentWebhook, URL: d.answering(`{"output": "a draft"}`)})
		d.must(d.starter.Open(d.ctx, d.stage("e1", "script")))
		return d.ended(engine.Ref{Ticket: "e1", Stage: "script"})
	},
	"temporal-agent": func(d doors) (string, string) {
		d.fallBackToWorkflow(func(workflow.Context) (string, error) { return "a draft", nil })
		d.must(d.starter.Open(d.ctx, d.stage("e1", "script")))
		return d.ended(engine.Ref{Ticket: "e1", Stage: "script"})
	},
	"cancelled": func(d doors) (string, string) {
		id := d.id(d.begin(d.stage("e1", "edit")))
		require.NoError(d.t, d.temporal.CancelWorkflow(d.ctx, id, ""))
		d.awaitRun(id, enumspb.WORKFLOW_EXECUTION_STATUS_CANCELED)
		return id, ""
	},
	"continued-as-new": func(d doors) (string, string) {
		start := d.stage("e1", "edit")
		start.Input = []byte(`"` + strings.Repeat("a", 200<<10) + `"`) // each look adds this to the history
		ref := d.begin(start)
		first := d.running(ref).GetExecution().GetRunId()
		for d.running(ref).GetExecution().GetRunId() == first {
			require.NoError(d.t, d.starter.Signal(d.ctx, ref, protocol.Wake, nil))
		}
		return d.id(ref), first
	},
	"joined": func(d doors) (string, string) {
		ref := d.begin(d.stage("e1", "edit"))
		pipeline := d.runStage(d.stage("e1", "edit"))
		d.awaitChild(pipeline.GetID())
		described, err := d.temporal.DescribeWorkflowExecution(d.ctx, pipeline.GetID(), "")
		require.NoError(d.t, err)
		d.must(d.starter.Complete(d.ctx, ref, "cut"))
		require.NoError(d.t, pipeline.Get(d.ctx, nil))
		return described.GetPendingChildren()[0].GetWorkflowId(), ""
	},
	"run-stage": func(d doors) (string, string) {
		start := d.stage("e1", "edit")
		run := d.startAllot(protocol.RunStageWorkflow, start)
		d.running(start.Ref())
		d.must(d.http.Send(d.ctx, engine.End{Ref: start.Ref()}))
		require.NoError(d.t, run.Get(d.ctx, nil))
		return run.GetID(), ""
	},
	"run-stage-joined": func(d doors) (string, string) {
		start := d.stage("e1", "edit")
		run := d.startAllot(protocol.RunStageWorkflow, start)
		d.running(start.Ref())
		require.NoError(d.t, d.temporal.TerminateWorkflow(d.ctx, d.id(start.Ref()), "", "by mistake"))
		d.waitingThrough(run.GetID(), protocol.JoinWorkflow)
		d.must(d.http.Send(d.ctx, engine.End{Ref: start.Ref(), Cancel: true}))
		require.True(d.t, protocol.Is(run.Get(d.ctx, nil), protocol.StageCancelled))
		return run.GetID(), ""
	},
	"two-waiters-opener-left": func(d doors) (string, string) {
		opener, _ := d.twoWaiters(workflows.RunStage, workflows.RunStage)
		d.cancel(opener.WorkflowRun)
		return opener.through.GetWorkflowId(), opener.through.GetRunId()
	},
	"two-waiters-join-left": func(d doors) (string, string) {
		_, joiner := d.twoWaiters(workflows.RunStage, workflows.RunStage)
		d.cancel(joiner.WorkflowRun)
		return joiner.through.GetWorkflowId(), joiner.through.GetRunId()
	},
	"two-waiters-restarted": func(d doors) (string, string) {
		opener, _ := d.twoWaiters(workflows.RunStage, workflows.RunStage)
		d.cancel(opener.WorkflowRun)
		d.running(editOfE1)
		d.must(d.http.Send(d.ctx, engine.End{Ref: editOfE1}))
		return d.ended(editOfE1)
	},
	"close-ticket": func(d doors) (string, string) {
		ref := d.begin(protocol.Start{Ticket: d.request("t1")})
		run := d.startAllot(protocol.CloseTicketWorkflow, protocol.Close{Workspace: d.workspace, Ticket: "t1"})
		require.NoError(d.t, run.Get(d.ctx, nil))
		require.Equal(d.t, "resolved", d.result(ref).Status)
		return run.GetID(), ""
	},
	"clock": func(d doors) (string, string) {
		d.apply(engine.Workspace{Rules: []engine.Rule{{ID: "late", Type: "episode", Stage: "script", After: engine.Duration(2 * time.Second)}}})
		d.await(d.activate(d.stage("e1", "script")).Ref(), engine.Item.Held)
		d.awaitRun(protocol.ClockID(d.workspace), enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING)
		return protocol.ClockID(d.workspace), ""
	},
	"reader": func(d doors) (string, string) {
		d.awaitRun(protocol.ReaderID(d.workspace), enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING)
		d.must(d.http.Create(d.ctx, d.request("t1")))
		d.must(d.starter.Cancel(d.ctx, engine.Ref{Ticket: "t1"}))
		d.ended(engine.Ref{Ticket: "t1"})
		d.must(d.starter.State(d.ctx, engine.Ref{Ticket: "t1"}))
		_, err := d.starter.State(d.ctx, engine.Ref{Ticket: "t2"})
		require.Error(d.t, err)
		return protocol.ReaderID(d.workspace), ""
	},
	"connectors": func(d doors) (string, string) {
		d.apply(engine.Workspace{Connectors: []engine.Connector{{
			ID: "forge", Kind: engine.ConnectorGitea, URL: d.answering(`{}`), SecretEnv: "ALLOT_SECRET_UNSET", Projects: []string{"acme/app"}, Type: "request",
		}}})
		d.eventually(func(c *assert.CollectT) {
			all, err := d.http.Connectors(d.ctx)
			require.NoError(c, err)
			require.NotEmpty(c, all.Connectors[0].LastError)
		})
		require.NoError(d.t, d.http.Remove(d.ctx, "connectors", "forge"))
		d.awaitRun(protocol.ConnectorsID(d.workspace), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED)
		return protocol.ConnectorsID(d.workspace), ""
	},
	"webhooks": func(d doors) (string, string) {
		d.apply(engine.Workspace{Webhooks: []engine.Webhook{{ID: "tracker", URL: d.answering(`{}`)}}})
		d.awaitRun(protocol.WebhooksID(d.workspace), enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING)
		d.begin(protocol.Start{Ticket: d.request("t1")})
		require.NoError(d.t, d.http.Remove(d.ctx, "webhooks", "tracker"))
		d.awaitRun(protocol.WebhooksID(d.workspace), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED)
		return protocol.WebhooksID(d.workspace), ""
	},
}

// TestLivesReplay makes each recording on a real server, and replays its history. With -record it is
// also the recorder of the histories that package workflows must go on replaying.
func TestLivesReplay(t *testing.T) {
	t.Parallel()
	for name, recording := range recordings {
		t.Run(name, func(t *testing.T) {
			d := openDoors(t)
			id, run := recording(d)
			history := &historypb.History{Events: historyOf(t, d.temporal, id, run)}
			replayer := worker.NewWorkflowReplayer()
			workflows.Register(replayer)
			require.NoError(t, replayer.ReplayWorkflowHistory(logging.Temporal(zap.NewNop()), history))
			if *record {
				saveHistory(t, name, history)
			}
		})
	}
}

// saveHistory never replaces a file: a history that no longer replays is a fault in the workflows.
func saveHistory(t *testing.T, name string, history *historypb.History) {
	path := filepath.Join(harness.Root(), "workflows", "testdata", "histories", name+".json.gz")
	if _, err := os.Stat(path); err == nil {
		return
	}
	data, err := temporalproto.CustomJSONMarshalOptions{Indent: " "}.Marshal(history)
	require.NoError(t, err)
	host, err := os.Hostname()
	require.NoError(t, err)
	data = regexp.MustCompile(`([@"])`+regexp.QuoteMeta(host)+`([@:])`).ReplaceAll(data, []byte("${1}host${2}"))

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(data)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	require.NoError(t, os.WriteFile(path, packed.Bytes(), 0o644))
}

// begin starts an item's workflow, and waits for its first task.
func (d doors) begin(start protocol.Start) engine.Ref {
	_, err := d.starter.Start(d.ctx, start)
	require.NoError(d.t, err)
	d.running(start.Ref())
	return start.Ref()
}

func (d doors) ended(ref engine.Ref) (id, run string) {
	require.False(d.t, d.result(ref).Open)
	return d.id(ref), ""
}

func (d doors) fallBackTo(agent engine.Agent) {
	agent.ID = "drafter"
	rule := engine.Rule{ID: "script", Type: "episode", Stage: "script", Role: "writer", Fallback: &engine.Fallback{Agent: agent.ID}}
	d.apply(engine.Workspace{Agents: []engine.Agent{agent}, Rules: []engine.Rule{rule}})
}

// fallBackToWorkflow makes a workflow the agent to which scripts fall back.
func (d doors) fallBackToWorkflow(draft any) {
	startWorker(d.t, d.temporal, d.workspace, "Draft", draft)
	d.fallBackTo(engine.Agent{Kind: engine.AgentTemporal, Workflow: "Draft", TaskQueue: d.workspace})
}

// answering returns the URL of a server that always answers with the body.
func (d doors) answering(body string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }))
	d.t.Cleanup(server.Close)
	return server.URL
}
