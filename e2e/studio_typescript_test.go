package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	temporal "go.temporal.io/sdk/client"

	"github.com/allot/allot/allottest"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func TestTheStudioExampleInTypeScript(t *testing.T) {
	t.Parallel()
	dev := harness.Dev(t, harness.Options{}) // the example in Go has the same task queue
	d := doorsOf(t, dev)
	d.workspace, d.http = dev.Workspace(t)
	d.apply(allottest.ReadFile(t, "../examples/studio/studio.yaml"))
	studio := func(ctx context.Context, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "node", append([]string{"--import", "tsx", "src/main.ts", "--workspace", d.workspace}, args...)...)
		cmd.Dir, cmd.Env = "../examples/studio-ts", harness.Environment("TEMPORAL_ADDRESS="+dev.TemporalAddress)
		return cmd
	}

	t.Run("rework", func(t *testing.T) {
		d.t = t
		printed, err := studio(d.ctx, "--episode", "ep-1").CombinedOutput()
		require.NoError(t, err, "%s\n`make tools` installs the example's packages", printed)
		for _, credit := range []string{"script #1 by drafter", "translate:hindi #1 by tara", "translate:tamil #1 by tej", "review:tamil #2 by ravi"} {
			require.Contains(t, string(printed), credit+"\n")
		}
		require.Equal(t, 21, strings.Count(string(printed), " by "))
		require.Contains(t, string(d.must(d.http.Item(d.ctx, engine.Ref{Ticket: "ep-1", Stage: "dub:tamil"})).Input), "out of sync")
		require.Equal(t, "delivered", d.result(engine.Ref{Ticket: "ep-1"}).Status)
	})

	// From here on the writer has two slots and leaves her scripts open. One episode keeps the worker running, and
	// each case needs the slot that the one before it had.
	d.t = t
	_, err := d.http.Do(d.ctx, engine.SetPresence{Person: "wren", Presence: engine.Set[engine.Presence]("online")})
	require.NoError(t, err)
	ctx, stop := context.WithCancel(d.ctx)
	var printed bytes.Buffer
	worker := studio(ctx, "--episode", "by-hand", "--by-hand")
	worker.Stdout, worker.Stderr = &printed, &printed
	require.NoError(t, worker.Start())
	defer func() {
		stop()
		_ = worker.Wait() // it was killed
		t.Log(printed.String())
	}()
	d.await(engine.Ref{Ticket: "by-hand", Stage: "script"}, engine.Item.Held)

	for name, disturb := range map[string]func(pipeline temporal.WorkflowRun, script engine.Ref){
		"a cancelled stage": func(pipeline temporal.WorkflowRun, script engine.Ref) {
			d.must(d.http.Send(d.ctx, engine.End{Ref: script, Cancel: true}))
			require.True(d.t, protocol.Is(pipeline.Get(d.ctx, nil), protocol.StageCancelled))
		},
		"a terminated stage": func(pipeline temporal.WorkflowRun, script engine.Ref) {
			d.terminate(d.id(script))
			d.waitingThrough(pipeline.GetID(), protocol.JoinWorkflow)
			d.running(script)
			d.must(d.http.Send(d.ctx, engine.End{Ref: script, Output: json.RawMessage(`"FADE IN"`)}))
			translation := d.await(engine.Ref{Ticket: script.Ticket, Stage: "translate:hindi"}, engine.Item.Held)
			require.JSONEq(d.t, `"FADE IN"`, string(translation.Input))
		},
		"a cancelled parent": func(pipeline temporal.WorkflowRun, script engine.Ref) {
			d.cancel(pipeline)
			require.Equal(d.t, engine.StageCancelled, d.must(d.http.Item(d.ctx, script)).Status)
		},
		"a terminated parent": func(pipeline temporal.WorkflowRun, script engine.Ref) {
			d.terminate(pipeline.GetID())
			d.awaitRun(d.id(script), enumspb.WORKFLOW_EXECUTION_STATUS_CANCELED)
			require.Equal(d.t, engine.StageCancelled, d.must(d.http.Item(d.ctx, script)).Status)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d.t = t
			pipeline, err := d.temporal.ExecuteWorkflow(d.ctx, temporal.StartWorkflowOptions{TaskQueue: "studio"}, "Produce",
				map[string]string{"workspace": d.workspace, "id": name, "title": "Pilot", "genre": "drama"})
			require.NoError(t, err)
			script := engine.Ref{Ticket: name, Stage: "script"}
			require.EqualValues(t, "wren", d.await(script, engine.Item.Held).Assignee)
			d.waitingThrough(pipeline.GetID(), protocol.StageWorkflow)
			disturb(pipeline, script)
		})
	}
}
