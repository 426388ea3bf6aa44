package relay_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/activities"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/internal/relay"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
	"github.com/allot/allot/protocol"
)

// fixture is a relay between PostgreSQL and a Temporal on which no worker runs.
type fixture struct {
	*testing.T
	address  string
	store    *store.Store
	boards   *dispatch.Dispatcher
	temporal client.Client
}

func start(t *testing.T) fixture {
	t.Parallel()
	address, err := harness.FreeAddress()
	require.NoError(t, err)
	f := fixture{T: t, address: address, store: storetest.Open(t)}
	f.temporal, err = client.NewLazyClient(client.Options{HostPort: address, Logger: logging.Temporal(zap.NewNop())})
	require.NoError(t, err)
	f.boards = dispatch.New(f.store, zap.NewNop(), nil)

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	news := func(ctx context.Context, workspace, ticket string) (protocol.Seen, error) {
		return activities.News(ctx, f.boards, activities.Display{}, workspace, ticket)
	}
	running.Go(func() { relay.New(f.store, f.boards, f.temporal, news, zap.NewNop(), nil).Run(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
		f.boards.Close()
		f.temporal.Close()
	})
	return f
}

// create makes a workspace with the tickets t0, t1 and so on.
func (f fixture) create(workspace string, tickets int) {
	_, err := f.store.CreateWorkspace(f.Context(), workspace)
	require.NoError(f, err)
	var batch engine.Put
	for i := range tickets {
		batch.Tickets = append(batch.Tickets, engine.Ticket{ID: fmt.Sprint("t", i), Type: engine.Set("request")})
	}
	for _, command := range []engine.Command{engine.Apply{File: engine.Workspace{Types: []engine.Type{{ID: "request", Statuses: []string{"new"}}}}}, batch} {
		_, err := f.boards.Do(f.Context(), workspace, dispatch.Request{Command: command})
		require.NoError(f, err)
	}
}

// awaitRun waits for a run of the ticket's workflow other than the given one, and returns its id.
func (f fixture) awaitRun(workspace, ticket, other string) (run string) {
	require.EventuallyWithT(f, func(c *assert.CollectT) {
		described, err := f.temporal.DescribeWorkflowExecution(f.Context(), protocol.WorkflowID(workspace, engine.Ref{Ticket: ticket}), "")
		require.NoError(c, err)
		run = described.GetWorkflowExecutionInfo().GetExecution().GetRunId()
		assert.Equal(c, enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING, described.GetWorkflowExecutionInfo().GetStatus())
		assert.NotEqual(c, other, run)
	}, harness.Patience, harness.Poll)
	return run
}

func (f fixture) pending(workspace string) (wakes int) {
	queues, err := f.store.WakeBacklog(f.Context())
	require.NoError(f, err)
	for _, queue := range queues {
		if queue.Workspace == workspace {
			wakes += queue.Count
		}
	}
	return wakes
}

func TestABacklogStaysInTheDatabaseWhereOthersPassIt(t *testing.T) {
	f := start(t)
	harness.OutsideTemporal(t, f.address)
	f.create("flooded", 2000)
	require.Eventually(t, func() bool { return f.pending("flooded") < 2000 }, harness.Patience, harness.Poll)
	f.create("quiet", 1)
	f.awaitRun("quiet", "t0", "")
	assert.Greater(t, f.pending("flooded"), 1500)
}

func TestWakesOutlastAnOutageAndATerminatedWorkflowComesBack(t *testing.T) {
	f := start(t)
	f.create("acme", 1)
	harness.OutsideTemporal(t, f.address)
	first := f.awaitRun("acme", "t0", "")
	require.Eventually(t, func() bool { return f.pending("acme") == 0 }, harness.Patience, harness.Poll)

	require.NoError(t, f.temporal.TerminateWorkflow(t.Context(), protocol.WorkflowID("acme", engine.Ref{Ticket: "t0"}), first, "by hand"))
	f.awaitRun("acme", "t0", first)
}
