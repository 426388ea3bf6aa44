package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	sdk "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/allottest"
	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/postgres"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

var saveFormat = flag.String("save-format", "", "save the data folder that ALLOT_BIN makes under this name in testdata/formats")

var (
	formatDatabases = []string{"allot", "temporal", "temporal_visibility"}
	formatOptions   = harness.Options{Key: "the-root-key-of-the-saved-formats", Args: []string{"--keep-requests", "876000h"}}
	formatStage     = engine.Ref{Ticket: "held", Stage: "dub", Instance: 2}
)

// formatRequests made each saved format. Each has its place as its idempotency key, so add only at the end.
var formatRequests = []string{
	`POST /v1/keys {"role": "pipeline", "name": "tracker"}`,
	`POST /v1/keys {"role": "member", "person": "asha"}`,
	`POST /v1/sign-in-links {"role": "admin"}`,
	`POST /v1/workspaces {"id": "other"}`,
	`POST /v1/apply {"groups": ["spare"]}`,
	`DELETE /v1/groups/spare`,
	`POST /v1/tickets {"id": "closed", "type": "request", "group": "support", "priority": "urgent"}`,
	`asha PATCH /v1/tickets/closed {"status": "resolved"}`,
	`POST /v1/tickets {"id": "held", "type": "request", "group": "support", "title": "Dub the trailer", "fields": {"language": "hindi"}}`,
	`POST /v1/tickets/batch {"tickets": [{"id": "small", "type": "request", "group": "support", "fields": {"amount": 9}}, {"id": "gone", "type": "request"}]}`,
	`POST /v1/tickets {"id": "large", "type": "request", "group": "support", "fields": {"amount": 10}}`,
	`PATCH /v1/tickets/small {"priority": "high"}`,
	`POST /v1/tickets/gone/stages/review/activate`,
	`POST /v1/tickets/gone/decline {"person": "ben", "stage": "review", "note": "busy"}`,
	`POST /v1/tickets/gone/accept {"person": "asha", "stage": "review"}`,
	`POST /v1/tickets/gone/override {"assignee": "ben", "stage": "review"}`,
	`POST /v1/people/ben/release {"note": "off sick"}`,
	`POST /v1/tickets/gone/override {"assignee": "asha", "stage": "review"}`,
	`asha POST /v1/tickets/gone/stages/review/cancel`,
	`POST /v1/tickets/gone/override {"assignee": null}`,
	`DELETE /v1/tickets/gone?version=7`,
	`PATCH /v1/people/ben {"name": "Ben"}`,
	`POST /v1/people/ben/heartbeat`,
	`POST /v1/tickets/held/stages/dub/activate {"input": "<b>take</b>"}`,
	`POST /v1/tickets/held/stages/dub/complete {"instance": 1, "output": {"take": 1}}`,
	`POST /v1/tickets/held/stages/dub/activate`,
}

// sendFormatRequests returns the answers, the last of which is that of an update through Temporal.
func sendFormatRequests(t *testing.T, a *harness.Allot) (answers []json.RawMessage) {
	for i, request := range formatRequests {
		c := a.Client()
		if rest, asMember := strings.CutPrefix(request, "asha "); asMember {
			var key client.Key
			require.NoError(t, json.Unmarshal(answers[1], &key))
			c, request = c.WithKey(key.Key), rest
		}
		parts, answer := strings.SplitN(request+" ", " ", 3), json.RawMessage("null")
		var body, into any
		if parts[2] != "" {
			body = json.RawMessage(parts[2])
		}
		if parts[0] != "DELETE" {
			into = &answer
		}
		require.NoError(t, c.Once(fmt.Sprint("request ", i)).Call(t.Context(), parts[0], parts[1], body, into), request)
		answers = append(answers, answer)
	}
	item, err := starter.New(a.Temporal(t), "").Send(t.Context(), engine.Ref{Ticket: "small"}, protocol.StatusChanged,
		json.RawMessage(`{"title": "By an update", "request_id": "the update"}`))
	require.NoError(t, err)
	answer, err := json.Marshal(item)
	require.NoError(t, err)
	return append(answers, answer)
}

// withDatabases calls use with each database of a data folder that nothing else is using.
func withDatabases(t *testing.T, dir string, use func(name, url string)) {
	server, err := postgres.Start(t.Context(), postgres.Options{Dir: filepath.Join(dir, "postgres")})
	require.NoError(t, err)
	defer server.Stop()
	for _, name := range formatDatabases {
		url, err := server.Database(t.Context(), name)
		require.NoError(t, err)
		use(name, url)
	}
}

// A data folder is saved as dumps, since its own files open only with one version of PostgreSQL.
func saveDataFolder(t *testing.T, to string) {
	require.NoError(t, os.Mkdir(to, 0o755), "a format is saved once")
	a := harness.Dev(t, formatOptions)
	_, err := a.Client().Apply(t.Context(), allottest.ReadFile(t, "testdata/formats/workspace.yaml"), client.ApplyOptions{})
	require.NoError(t, err)
	answers, err := json.Marshal(sendFormatRequests(t, a))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(to, "answers.json"), answers, 0o644))
	_, err = starter.New(a.Temporal(t), "").Update(t.Context(), engine.Ticket{ID: "small", Title: engine.Set("Changed since")})
	require.NoError(t, err)
	_, err = starter.New(a.Temporal(t), "").State(t.Context(), formatStage)
	require.NoError(t, err)
	awaitTicketWorkflow(t, a.Temporal(t), "held", enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
	_, err = a.Temporal(t).ExecuteWorkflow(t.Context(), sdk.StartWorkflowOptions{ID: "unserved", TaskQueue: "unserved"}, "Unserved")
	require.NoError(t, err)
	time.Sleep(3 * time.Second) // for its task to be stored in that queue's backlog
	require.NoError(t, a.Stop())
	withDatabases(t, a.Dir, func(name, url string) {
		runPostgresTool(t, "pg_dump", "--format=custom", "--no-owner", "--file="+filepath.Join(to, name+".dump"), url)
	})
}

func TestADataFolderOfEveryReleasedFormatCarriesOn(t *testing.T) {
	t.Parallel()
	if *saveFormat != "" {
		saveDataFolder(t, filepath.Join("testdata", "formats", *saveFormat))
		return
	}
	formats, err := filepath.Glob("testdata/formats/version-*")
	require.NoError(t, err)
	require.NotEmpty(t, formats)
	for _, format := range formats {
		t.Run(filepath.Base(format), func(t *testing.T) {
			t.Parallel()
			ctx, options := t.Context(), formatOptions
			options.Dir = t.TempDir()
			withDatabases(t, options.Dir, func(name, url string) {
				runPostgresTool(t, "pg_restore", "--no-owner", "--exit-on-error", "--dbname="+url, filepath.Join(format, name+".dump"))
			})
			a := harness.Dev(t, options)
			c, temporal := a.Client(), a.Temporal(t)

			// Every request that was made before the upgrade gets its first answer, and does nothing.
			before, err := c.Stats(ctx)
			require.NoError(t, err)
			first, err := os.ReadFile(filepath.Join(format, "answers.json"))
			require.NoError(t, err)
			again, err := json.Marshal(sendFormatRequests(t, a))
			require.NoError(t, err)
			assert.JSONEq(t, string(first), string(again))
			after, err := c.Stats(ctx)
			require.NoError(t, err)
			assert.Equal(t, before.Seq, after.Seq)

			item := func(ticket string) engine.Item {
				item, err := c.Item(ctx, engine.Ref{Ticket: ticket})
				require.NoError(t, err)
				return item
			}

			assert.False(t, item("closed").Open)
			assert.EqualValues(t, "urgent", item("closed").Priority)
			assert.EqualValues(t, "high", item("small").Priority)
			assert.EqualValues(t, "asha", item("held").Assignee)
			assert.Equal(t, "Dub the trailer", item("held").Title)
			assert.EqualValues(t, "at_capacity", item("large").Reason)
			stages, err := c.Stages(ctx, "held")
			require.NoError(t, err)
			require.Len(t, stages, 2)
			assert.JSONEq(t, `{"take": 1}`, string(stages[0].Output))
			assert.EqualValues(t, "ben", stages[1].Assignee)
			ben, err := c.Person(ctx, "ben")
			require.NoError(t, err)
			assert.Equal(t, []engine.Shift{{Days: []string{"mon", "tue"}, From: "22:00", To: "06:00"}}, ben.Shifts)
			keys, err := c.Keys(ctx)
			require.NoError(t, err)
			require.Len(t, keys, 2)
			assert.Equal(t, "tracker", keys[0].Name)

			// The workflows that were running carry on, and are not started again.
			run := temporal.GetWorkflow(ctx, protocol.WorkflowID("", formatStage), "")
			described, err := temporal.DescribeWorkflowExecution(ctx, run.GetID(), "")
			require.NoError(t, err)
			assert.WithinDuration(t, stages[1].CreatedAt, described.GetWorkflowExecutionInfo().GetStartTime().AsTime(), 10*time.Second)
			_, err = c.Send(ctx, engine.End{Ref: formatStage, Output: []byte(`"take 2"`)})
			require.NoError(t, err)
			var done engine.Item
			require.NoError(t, run.Get(ctx, &done))
			assert.JSONEq(t, `"take 2"`, string(done.Output))

			own := worker.New(temporal, "unserved", worker.Options{})
			own.RegisterWorkflowWithOptions(func(workflow.Context) error { return nil }, workflow.RegisterOptions{Name: "Unserved"})
			require.NoError(t, own.Start())
			defer own.Stop()
			require.NoError(t, temporal.GetWorkflow(ctx, "unserved", "").Get(ctx, nil), "a task that was waiting for a worker")

			// Work goes on from where it stood, in the queue's order, on the same timelines.
			_, err = c.Update(ctx, resolved("held"))
			require.NoError(t, err)
			timeline, err := c.Timeline(ctx, "large")
			require.NoError(t, err)
			require.Len(t, timeline, 3)
			assert.Equal(t, engine.EventWaiting, timeline[1].Kind)
			assert.Equal(t, "asha", timeline[2].Assignee)
			assert.False(t, item("small").Held())
			awaitTicketWorkflow(t, temporal, "held", enums.WORKFLOW_EXECUTION_STATUS_COMPLETED)
		})
	}
}
