package scheduler_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// reopened stores all that a board has done, lets the test change the records as an earlier version
// could have left them, and loads them whole.
func reopened(t *testing.T, prepare func(*testBoard), spoil func(*stored)) *testBoard {
	b, s := newUnflushedBoard(t), newStored(t)
	prepare(b)
	s.commit(b.Flush())
	spoil(s)
	b.Board = s.load().Board
	b.Lend(s.read(func(scheduler.Record) bool { return true }))
	return b
}

func TestStoredDurationsOutsideTheLimitsAreMovedWithinThem(t *testing.T) {
	t.Parallel()
	b := reopened(t, func(b *testBoard) {
		b.apply(`{"people": [{"id": "ana", "groups": ["support"]}, {"id": "bo", "groups": ["support"]}]}`)
	}, func(s *stored) {
		old := decode[engine.Workspace](t, `{"presence_ttl": "1ns", "agents": [{"id": "bot", "kind": "webhook", "url": "http://127.0.0.1:9/", "timeout": "2000000h"}],
			"rules": [{"id": "r", "space": "default", "type": "request", "groups": ["support"], "statuses": ["new"], "offer": "1ns", "reclaim": {"untouched": "500ns"}}]}`)
		s.head.Config.PresenceTTL, s.head.Config.Agents, s.head.Config.Rules = old.PresenceTTL, old.Agents, old.Rules
	})
	assert.Equal(t, b.now.Add(time.Second), b.create("t1").OfferEnds)

	config, second := b.Config(), engine.Duration(time.Second)
	assert.Equal(t, []engine.Duration{second, second, second}, []engine.Duration{config.PresenceTTL.Value, config.Rules[0].Offer, config.Rules[0].Reclaim.Untouched})
	assert.Equal(t, "87600h", config.Agents[0].Timeout.String())
	requireExportLoads(t, b.Board)
	assert.Equal(t, []engine.Change{{Action: "added", Kind: "group", ID: "sales"}}, b.apply(`{"groups": ["sales"]}`).Changes)
}

func TestAStoredWorkspaceThatNamesRemovedFieldsStillWorks(t *testing.T) {
	t.Parallel()
	b := reopened(t, func(b *testBoard) { b.apply(bilingual) }, func(s *stored) {
		s.head.Config.Types[0].Fields = []engine.Field{{ID: "language", Kind: engine.FieldDropdown, Options: []string{"English"}}}
	})
	assert.Equal(t, []engine.Order{{By: "priority"}}, b.Config().Rules[0].Order)
	requireExportLoads(t, b.Board)
	assert.Equal(t, []engine.Change{{Action: "added", Kind: "group", ID: "sales"}}, b.apply(`{"groups": ["sales"]}`).Changes)
	b.do(engine.UpdatePerson{Person: engine.Person{ID: "ana", Presence: engine.Set(engine.Online)}})
	assert.EqualValues(t, "ana", b.create("t1").Assignee)
}

// requireExportLoads checks that an export makes a workspace with the same export, and changes
// nothing where it came from.
func requireExportLoads(t *testing.T, board *scheduler.Board) {
	t.Helper()
	export, fresh := asJSON(board.Export()), scheduler.NewBoard()
	load := engine.Apply{File: decode[engine.Workspace](t, export)}
	_, err := fresh.Apply(load, scheduler.Sender{}, board.Now())
	require.NoError(t, err)
	require.Equal(t, export, asJSON(fresh.Export()))

	result, err := board.Apply(load, scheduler.Sender{}, board.Now())
	require.NoError(t, err)
	require.Empty(t, result.Applied.Changes)
}
