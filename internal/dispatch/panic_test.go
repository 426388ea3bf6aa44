package dispatch_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store/storetest"
)

// watched is a process whose log and metrics a test reads.
type watched struct {
	process
	logs     *observer.ObservedLogs
	registry *prometheus.Registry
}

func watch(t *testing.T, url string, leastPause time.Duration) watched {
	st, registry := storetest.OpenAt(t, url), prometheus.NewRegistry()
	core, logs := observer.New(zap.WarnLevel)
	p := process{dispatch.New(st, zap.New(core), registry), t, st}
	p.SetLeastPause(leastPause)
	t.Cleanup(p.Close)
	return watched{p, logs, registry}
}

func (w watched) count(metric string) int {
	families, err := w.registry.Gather()
	require.NoError(w.t, err)
	for _, family := range families {
		if family.GetName() == metric {
			return int(family.GetMetric()[0].GetCounter().GetValue())
		}
	}
	return 0
}

func (w watched) loads() int { return w.count("allot_board_loads_total") }

// wantPanics checks that the log holds these many panics with their stacks, and nothing else.
func (w watched) wantPanics(n int) {
	w.t.Helper()
	assert.Equal(w.t, n, w.count("allot_internal_errors_total"))
	require.Equal(w.t, n, w.logs.Len(), "%v", w.logs.All())
	for _, entry := range w.logs.All() {
		assert.Contains(w.t, entry.ContextMap()["stack"], "allot/engine/scheduler.")
		assert.Equal(w.t, "default", entry.ContextMap()["workspace"])
	}
}

// withBadTicket returns a process whose closed ticket "bad" is stored without a body, so that changing it panics.
func withBadTicket(t *testing.T, url string, leastPause time.Duration) watched {
	p := watch(t, url, leastPause)
	p.apply(team).do(engine.Create{Ticket: ticket("bad", "east")})
	p.do(resolve("bad"))
	storetest.Exec(t, url, `UPDATE items SET body = NULL`)
	return p
}

// noTarget is a command that panics when the board asks which item it needs.
type noTarget struct {
	engine.Heartbeat
	*engine.Ref
}

func retitle(id string) engine.Command {
	return engine.Update{Ticket: engine.Ticket{ID: id, Title: engine.Set("changed")}}
}

func TestACommandThatPanicsFailsAloneAndItsRetriesCostNoLoad(t *testing.T) {
	t.Parallel()
	p := withBadTicket(t, pgtest.URL(t), time.Hour)
	before := p.loads()

	var clients sync.WaitGroup
	for i := range 32 {
		clients.Go(func() {
			_, err := p.try(engine.Create{Ticket: ticket(fmt.Sprint("t", i), "west")}, "")
			assert.NoError(t, err)
		})
		clients.Go(func() {
			for range 3 {
				_, err := p.try(retitle("bad"), "")
				assert.ErrorIs(t, err, dispatch.ErrInternal)
				assert.Empty(t, engine.CodeOf(err))
			}
		})
	}
	clients.Wait()
	p.do(retitle("t0"))
	assert.Len(t, p.events(engine.EventCreated), 33)
	assert.Len(t, p.events(engine.EventUpdated), 2, "the resolving of bad and the title of t0")
	assert.Equal(t, before+1, p.loads())
	p.wantPanics(1)
}

func TestManyCommandsOfAKindThatPanicLeaveTimeForTheOthers(t *testing.T) {
	t.Parallel()
	p := withBadTicket(t, pgtest.URL(t), 0)
	before := p.loads()
	const commands = 1000
	outcomes := make(chan error)
	for i := range commands {
		go func() {
			_, err := p.try(engine.Update{Ticket: engine.Ticket{ID: "bad", Title: engine.Set(fmt.Sprint(i))}}, "")
			outcomes <- err
		}()
	}
	for range commands {
		assert.ErrorIs(t, <-outcomes, dispatch.ErrInternal)
	}
	p.do(engine.Create{Ticket: ticket("good", "east")})
	assert.Less(t, p.loads()-before, commands/2)
}

func TestACommandThatPanickedRunsOnceItsCauseIsGone(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := withBadTicket(t, url, 0)
	_, err := p.try(retitle("bad"), "k")
	require.ErrorIs(t, err, dispatch.ErrInternal)
	storetest.Exec(t, url, `UPDATE items SET body = '{}'`)
	require.Eventually(t, func() bool { _, err := p.try(retitle("bad"), "k"); return err == nil }, time.Minute, 20*time.Millisecond)
	assert.Equal(t, "changed", p.item("bad").Title)
}

func TestAPanicThatChangesNothingKeepsTheBoard(t *testing.T) {
	t.Parallel()
	p := withBadTicket(t, pgtest.URL(t), time.Hour)
	before := p.loads()
	for range 3 {
		_, err := p.try(noTarget{}, "")
		require.ErrorIs(t, err, dispatch.ErrInternal)
	}
	err := p.Read(t.Context(), "default", []string{"bad"}, func(b *scheduler.Board) error { _, err := b.Apply(nil, scheduler.Sender{}, time.Time{}); return err })
	require.ErrorIs(t, err, dispatch.ErrInternal)
	p.do(engine.Create{Ticket: ticket("good", "east")})
	assert.Equal(t, before, p.loads())
	p.wantPanics(2)
}

func TestAPreviewThatPanicsIsAnInternalError(t *testing.T) {
	t.Parallel()
	p := withBadTicket(t, pgtest.URL(t), time.Hour)
	for _, command := range []engine.Command{retitle("bad"), noTarget{}} {
		_, _, err := p.Preview(t.Context(), "default", command)
		require.ErrorIs(t, err, dispatch.ErrInternal)
	}
	p.wantPanics(2)
}

func TestAWorkspaceThatCannotBeLoadedIsLoadedOnceAndStopsNoOther(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		profile string
		panics  bool
	}{"a panic": {"null", true}, "a record of the wrong shape": {"[]", false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := pgtest.URL(t)
			p := watch(t, url, time.Hour)
			p.apply(team)
			// This process meets the record as it catches up, and again as it then loads the board.
			start(t, url).do(engine.UpdatePerson{Person: engine.Person{ID: "ana", Name: engine.Set("Ana")}})
			storetest.Exec(t, url, `UPDATE people SET profile = '`+c.profile+`' WHERE id = 'ana'`)
			before := p.loads()
			for i := range 5 {
				_, err := p.try(engine.Create{Ticket: ticket(fmt.Sprint("t", i), "east")}, "")
				require.ErrorIs(t, err, dispatch.ErrInternal)
			}
			assert.Equal(t, before+1, p.loads())
			if c.panics {
				p.wantPanics(2)
			}

			_, err := p.store.CreateWorkspace(t.Context(), "other")
			require.NoError(t, err)
			_, err = p.Do(t.Context(), "other", dispatch.Request{Command: scheduler.Tick{}})
			require.NoError(t, err)
		})
	}
}

func TestAPanicInAJobThatJoinsALockedRoundFreesTheLock(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := watch(t, url, time.Hour)
	p.apply(team)
	start(t, url).do(engine.Create{Ticket: ticket("missed", "east")})
	lock, err := storetest.Connect(t, url).Begin(t.Context())
	require.NoError(t, err)
	_, err = lock.Exec(t.Context(), `SELECT FROM heads FOR UPDATE`)
	require.NoError(t, err)
	count := func(where string) string {
		return storedText(t, url, `SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND `+where)
	}

	var callers sync.WaitGroup
	callers.Go(func() {
		_, err := p.try(scheduler.Tick{}, "")
		assert.NoError(t, err)
	})
	require.Eventually(t, func() bool { return count(`wait_event_type = 'Lock'`) == "1" }, time.Minute, 10*time.Millisecond)
	callers.Go(func() {
		_, err := p.try(noTarget{}, "")
		assert.ErrorIs(t, err, dispatch.ErrInternal)
	})
	require.Eventually(t, func() bool { return p.Queued("default") == 1 }, time.Minute, 10*time.Millisecond)
	require.NoError(t, lock.Rollback(t.Context()))
	callers.Wait()
	assert.Equal(t, "0", storedText(t, url, `SELECT sessions_fatal::text FROM pg_stat_database WHERE datname = current_database()`), "no lock had to time out")
	p.wantPanics(1)
}
