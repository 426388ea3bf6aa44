package scheduler_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// reopened stores all that a desk has done, lets the test change the records as an earlier version
// could have left them, and loads them whole.
func reopened(t *testing.T, prepare func(*desk), spoil func(*stored)) *desk {
	d, s := newUnflushedDesk(t), newStored(t)
	prepare(d)
	s.commit(d.Flush())
	spoil(s)
	d.Board = s.load().Board
	d.Lend(s.read(func(scheduler.Record) bool { return true }))
	return d
}

func TestStoredDurationsOutsideTheLimitsAreMovedWithinThem(t *testing.T) {
	t.Parallel()
	d := reopened(t, func(d *desk) {
		d.apply(`{"people": [{"id": "ana", "groups": ["support"]}, {"id": "bo", "groups": ["support"]}]}`)
	}, func(s *stored) {
		old := decode[engine.Workspace](t, `{"presence_ttl": "1ns", "agents": [{"id": "bot", "kind": "webhook", "url": "http://127.0.0.1:9/", "timeout": "2000000h"}],
			"rules": [{"id": "r", "space": "default", "type": "request", "groups": ["support"], "statuses": ["new"], "offer": "1ns", "reclaim": {"untouched": "500ns"}}]}`)
		s.head.Config.PresenceTTL, s.head.Config.Agents, s.head.Config.Rules = old.PresenceTTL, old.Agents, old.Rules
	})
	assert.Equal(t, d.now.Add(time.Second), d.create("t1").OfferEnds)

	config, second := d.Config(), engine.Duration(time.Second)
	assert.Equal(t, []engine.Duration{second, second, second}, []engine.Duration{config.PresenceTTL.Value, config.Rules[0].Offer, config.Rules[0].Reclaim.Untouched})
	assert.Equal(t, "87600h", config.Agents[0].Timeout.String())
	requireExportLoads(t, d.Board)
	assert.Equal(t, []engine.Change{{Action: "added", Kind: "group", ID: "sales"}}, d.apply(`{"groups": ["sales"]}`).Changes)
}

func TestAStoredWorkspaceThatNamesRemovedFieldsStillWorks(t *testing.T) {
	t.Parallel()
	d := reopened(t, func(d *desk) { d.apply(bilingual) }, func(s *stored) {
		s.head.Config.Types[0].Fields = []engine.Field{{ID: "language", Kind: engine.FieldDropdown, Options: []string{"English"}}}
	})
	assert.Equal(t, []engine.Order{{By: "priority"}}, d.Config().Rules[0].Order)
	requireExportLoads(t, d.Board)
	assert.Equal(t, []engine.Change{{Action: "added", Kind: "group", ID: "sales"}}, d.apply(`{"groups": ["sales"]}`).Changes)
	d.do(engine.UpdatePerson{Person: engine.Person{ID: "ana", Presence: engine.Set(engine.Online)}})
	assert.EqualValues(t, "ana", d.create("t1").Assignee)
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
