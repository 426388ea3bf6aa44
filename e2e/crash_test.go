package e2e

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
)

func TestACrowdPassesNoCapAndLosesNothingToSIGKILL(t *testing.T) {
	t.Parallel()
	const clients, killAfter = 32, 200
	a := harness.Dev(t, harness.Options{})
	c := a.Client()
	applyYAML(t, c, twoGroups)
	require.NotEmpty(t, createRequest(t, c, "early").Assignee)
	awaitTicketWorkflow(t, a.Temporal(t), "early", enums.WORKFLOW_EXECUTION_STATUS_RUNNING)

	// Each client creates tickets, and resolves every other one, until the kill cuts it off.
	var (
		acknowledged sync.Map // id to the last answer about it
		created      atomic.Int64
		crowd        sync.WaitGroup
	)
	for i := range clients {
		crowd.Go(func() {
			for n := range killAfter {
				item, err := c.Create(t.Context(), requestIn(fmt.Sprintf("c%d-%d", i, n), []string{"support", "billing"}[i%2]))
				if err != nil {
					return
				}
				acknowledged.Store(item.ID, item)
				if created.Add(1) == killAfter {
					a.Kill()
				}
				if n%2 == 0 {
					if item, err = c.Update(t.Context(), resolved(item.ID)); err == nil {
						acknowledged.Store(item.ID, item)
					}
				}
			}
		})
	}
	crowd.Wait()
	require.GreaterOrEqual(t, created.Load(), int64(killAfter))
	require.NoError(t, a.Restart(t.Context()))

	var waiting string
	for _, value := range acknowledged.Range {
		told := value.(engine.Item)
		stored, err := c.Item(t.Context(), told.Ref())
		require.NoError(t, err)
		if told.Held() {
			require.Equal(t, told.Assignee, stored.Assignee, told.ID)
		}
		if !told.Open {
			require.False(t, stored.Open, told.ID)
		}
		if stored.Open && !stored.Held() {
			waiting = stored.ID
		}
	}
	require.Equal(t, map[string]int{"asha": personCap, "ben": personCap, "chen": personCap, "dana": personCap}, loadsNeverPastTheCap(t, c))
	requireWorkflowCarriesOn(t, a, "early")
	requireWorkflowCarriesOn(t, a, waiting)
}

// loadsNeverPastTheCap replays the event log, checking the cap at each assignment, and returns the final loads.
func loadsNeverPastTheCap(t *testing.T, c *client.Client) map[string]int {
	t.Helper()
	holders, loads := map[string]string{}, map[string]int{}
	for event, err := range c.AllEvents(t.Context(), client.EventFilter{}) {
		require.NoError(t, err)
		switch holder := holders[event.Ticket]; {
		case event.Kind == engine.EventAssigned:
			require.Empty(t, holder, "%s was assigned twice", event.Ticket)
			holders[event.Ticket] = event.Assignee
			loads[event.Assignee]++
			require.LessOrEqual(t, loads[event.Assignee], personCap, "the load of %s at event %d", event.Assignee, event.Seq)
		case event.Kind == engine.EventClosed && holder != "":
			loads[holder]--
		}
	}
	return loads
}
