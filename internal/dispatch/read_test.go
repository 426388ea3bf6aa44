package dispatch_test

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store/storetest"
)

func TestAReadThatWaitsForTheDatabaseHoldsUpNoCommand(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := start(t, url).apply(team)
	p.do(engine.Create{Ticket: ticket("t", "east")})
	lock, err := storetest.Connect(t, url).Begin(t.Context())
	require.NoError(t, err)
	_, err = lock.Exec(t.Context(), `LOCK items`)
	require.NoError(t, err)

	var reader sync.WaitGroup
	reader.Go(func() { assert.Equal(t, engine.Name("ana"), p.item("t").Assignee) })
	waiting := func() bool {
		return storedText(t, url, `SELECT count(*)::text FROM pg_locks WHERE relation = 'items'::regclass AND NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`) == "1"
	}
	require.Eventually(t, waiting, time.Minute, 50*time.Millisecond)
	assert.True(t, p.do(engine.SetPresence{Person: "bo", Ready: engine.Set(true)}).Person.Ready)
	assert.True(t, waiting(), "the command has passed the read")
	require.NoError(t, lock.Rollback(t.Context()))
	reader.Wait()
}

func TestAReadHasAllThatWasAcknowledgedAndNoBodyOfAnotherRevision(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	processes := []process{start(t, url).apply(team), start(t, url)}
	// The version is on the board and the title in the body, so they agree only if both are of one revision.
	edit := func(n int) engine.Ticket {
		edited := ticket("t", "east")
		edited.Version, edited.Title = engine.Set(uint64(n)), engine.Set(strconv.Itoa(n))
		return edited
	}
	processes[0].do(engine.Create{Ticket: edit(0)})
	const edits = 300
	var readers sync.WaitGroup
	for i := range 4 {
		readers.Go(func() {
			for seen := 0; seen < edits && !t.Failed(); {
				item := processes[i%2].item("t")
				assert.GreaterOrEqual(t, int(*item.Version), seen)
				seen = int(*item.Version)
				assert.Equal(t, strconv.Itoa(seen), item.Title)
			}
		})
	}
	for n := 1; n <= edits; n++ {
		processes[n/50%2].do(engine.Update{Ticket: edit(n)})
		if n%10 == 0 {
			assert.Equal(t, strconv.Itoa(n), processes[n/10%2].item("t").Title)
		}
	}
	readers.Wait()
}

func TestAReadAfterARestoreShowsNothingThatWasLost(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := start(t, url).apply(team)
	storetest.Exec(t, url, `CREATE TABLE saved AS TABLE heads`)
	p.do(engine.Create{Ticket: ticket("lost", "east")})
	storetest.Exec(t, url, `UPDATE heads h SET revision = s.revision, token = s.token, seq = s.seq FROM saved s; DELETE FROM items`)
	require.NoError(t, p.Read(t.Context(), "default", nil, func(board *scheduler.Board) error {
		assert.Zero(t, board.Totals().Open)
		return nil
	}))
}

func TestASumOfManyLanesIsWholeAndOfOneRevision(t *testing.T) {
	t.Parallel()
	p := start(t, pgtest.URL(t)).apply(`{"groups": ["east"],
		"types": [{"id": "request", "statuses": ["new"], "fields": [{"id": "topic", "kind": "text"}]}],
		"people": [{"id": "ana", "groups": ["east"]}],
		"rules": [{"id": "r", "type": "request", "groups": ["east"], "statuses": ["new"], "skills": ["topic"]}]}`)
	const lanes = 1000
	var batch engine.Put
	for i := range lanes {
		needy := ticket(strconv.Itoa(i), "east")
		needy.Fields = engine.Set(engine.Fields{"topic": strconv.Itoa(i)})
		batch.Tickets = append(batch.Tickets, needy)
	}
	p.do(batch)

	var writer sync.WaitGroup
	writer.Go(func() {
		for i := range 40 { // each changes the reason of every lane
			_, err := p.try(engine.UpdatePerson{Person: engine.Person{ID: "ana", Active: engine.Set(i%2 == 1)}}, "")
			assert.NoError(t, err)
		}
	})
	for range 10 {
		views := 0
		require.NoError(t, p.ReadQueues(t.Context(), "default", func(b *scheduler.Board) error {
			want := map[string]int{"no_members": lanes}
			if active, _, _ := b.Headcount(); active == 1 {
				want = map[string]int{"no_skill": lanes}
			}
			assert.Equal(t, want, b.Queues()[0].Reasons)
			views++
			return nil
		}))
		require.Equal(t, 1, views)
	}
	writer.Wait()
}
