package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

// wakeTable is the wakes of a new database.
type wakeTable struct {
	*store.Store
	t *testing.T
}

func newWakeTable(t *testing.T) wakeTable {
	t.Parallel()
	return wakeTable{storetest.Open(t), t}
}

func (w wakeTable) commit(wakes ...scheduler.Wake) error {
	return commitRound(w.t.Context(), w.Store, wakes...)
}

// shares asks for up to limit wakes from each queue that has any due, or only from those named.
func (w wakeTable) shares(limit int, queues ...string) []store.WakeQueue {
	due, err := w.DueWakes(w.t.Context(), limit)
	require.NoError(w.t, err)
	return slices.DeleteFunc(due, func(q store.WakeQueue) bool { return queues != nil && !slices.Contains(queues, q.Name) })
}

// exchange hands back what was sent, and then leases.
func (w wakeTable) exchange(limit int, sent ...store.Wake) []store.Wake {
	w.lease(sent, nil)
	return w.lease(nil, w.shares(limit))
}

func (w wakeTable) lease(sent []store.Wake, shares []store.WakeQueue) []store.Wake {
	leased, locked, err := w.LeaseWakes(w.t.Context(), sent, shares, time.Hour)
	require.NoError(w.t, err)
	require.Empty(w.t, locked)
	return leased
}

func (w wakeTable) pending() (pending int) {
	queues, err := w.WakeBacklog(w.t.Context())
	require.NoError(w.t, err)
	for _, queue := range queues {
		pending += queue.Count
	}
	return pending
}

func TestWakesWaitInQueuesByWhatIsDueAndAreLeasedOnlyOnce(t *testing.T) {
	w := newWakeTable(t)
	require.NoError(t, w.commit(scheduler.Wake{Ticket: "a", Open: true}, scheduler.Wake{Ticket: "b", Open: true}))
	require.NoError(t, w.commit(
		scheduler.Wake{Ticket: "m", Open: true, Due: true}, scheduler.Wake{Ticket: "c", Open: true, Due: true, Agent: "bot"},
		scheduler.Wake{Ticket: "p", Open: true, Attached: true}, scheduler.Wake{Stage: store.ClockStage, Open: true}))
	require.NoError(t, w.commit(scheduler.Wake{Ticket: "m", Open: true}))
	for queue, ticket := range map[string]string{"mail": "m", "agent bot": "c", "pipeline": "p", "clock": ""} {
		leased := w.lease(nil, w.shares(9, queue))
		require.Len(t, leased, 1, queue)
		require.Equal(t, ticket, leased[0].Ticket)
	}
	require.Len(t, w.exchange(1), 1)
	require.Len(t, w.exchange(9), 1)
	require.Empty(t, w.exchange(9))
}

func TestAnItemThatClosesIsSignalledOnlyIfAStartWasTried(t *testing.T) {
	w := newWakeTable(t)
	require.NoError(t, w.commit(scheduler.Wake{Ticket: "tried", Open: true, Fresh: true}))
	first := w.exchange(1)
	require.True(t, first[0].Fresh)
	require.NoError(t, w.commit(scheduler.Wake{Ticket: "untried", Open: true, Fresh: true}))
	require.NoError(t, w.commit(scheduler.Wake{Ticket: "tried"}, scheduler.Wake{Ticket: "untried"}))

	second := w.exchange(9, first...)
	require.Len(t, second, 1)
	require.Equal(t, store.Wake{Workspace: "default", Num: first[0].Num, Ticket: "tried", Revision: 3}, second[0])
	require.Empty(t, w.exchange(9, second...))
	require.Zero(t, w.pending())
}

func TestAWakeThatFailedWaitsForItsNextTry(t *testing.T) {
	w := newWakeTable(t)
	require.NoError(t, w.commit(scheduler.Wake{Ticket: "a", Open: true}, scheduler.Wake{Ticket: "b", Open: true}))
	failed := w.exchange(9)
	failed[0].RetryIn, failed[1].RetryIn = time.Hour, time.Microsecond
	again := append(w.exchange(9, failed...), w.exchange(9)...)
	require.Len(t, again, 1)
	require.Equal(t, failed[1].Ticket, again[0].Ticket)
	require.EqualValues(t, 1, again[0].Attempts)
	require.Equal(t, 2, w.pending())
}

func TestRelaysAndRoundsNeitherDeadlockNorLoseTheLastChange(t *testing.T) {
	w := newWakeTable(t)
	const items, rounds = 50, 60
	var running errgroup.Group
	running.Go(func() (err error) {
		for round := 0; round < rounds && err == nil; round++ {
			wakes := make([]scheduler.Wake, items)
			for i := range wakes {
				wakes[i] = scheduler.Wake{Ticket: fmt.Sprint((i*7 + round*13) % items), Open: true}
			}
			err = w.commit(wakes...)
		}
		return err
	})
	var sent []store.Wake
	deadline := time.Now().Add(time.Minute)
	for latest := map[string]bool{}; len(latest) < items || len(sent) > 0; {
		require.True(t, time.Now().Before(deadline), "only %d items were woken for their last change", len(latest))
		leased, locked, err := w.LeaseWakes(t.Context(), sent, w.shares(16), time.Hour)
		require.NoError(t, err)
		for _, wake := range leased {
			if wake.Revision == rounds {
				latest[wake.Ticket] = true
			}
		}
		sent = append(locked, leased...)
	}
	require.NoError(t, running.Wait())
	require.Zero(t, w.pending())
}
