package scheduler_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// desk is a board with a small help desk on it.
type desk struct {
	*scheduler.Board
	t   testing.TB
	now time.Time
}

func newDesk(t testing.TB, file string) *desk {
	d := newUnflushedDesk(t)
	d.apply(file)
	d.Flush()
	return d
}

func newUnflushedDesk(t testing.TB) *desk {
	d := &desk{Board: scheduler.NewBoard(), t: t, now: time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)}
	d.apply(`{"groups": ["support", "billing"], "types": [{
		"id": "request", "statuses": ["new", "open", "resolved"], "done": ["resolved"], "stages": ["dub"],
		"fields": [{"id": "amount", "kind": "number"}, {"id": "language", "kind": "dropdown", "options": ["English", "Hindi"]}]}]}`)
	return d
}

func decode[T any](t testing.TB, text string) (v T) {
	require.NoError(t, engine.Decode([]byte(text), &v))
	return v
}

func (d *desk) try(command engine.Command) (scheduler.Result, error) {
	return d.Apply(command, scheduler.Sender{Actor: "tester"}, d.now)
}

func (d *desk) do(command engine.Command) scheduler.Result {
	d.t.Helper()
	result, err := d.try(command)
	require.NoError(d.t, err)
	return result
}

func (d *desk) apply(file string) *engine.Applied {
	d.t.Helper()
	return d.do(engine.Apply{File: decode[engine.Workspace](d.t, file)}).Applied
}

func request(id string) engine.Ticket {
	return engine.Ticket{ID: id, Type: engine.Set("request"), Group: engine.Set("support")}
}

func (d *desk) create(id string) engine.Item { return *d.do(engine.Create{Ticket: request(id)}).Item }

func (d *desk) resolve(id string) {
	d.do(engine.Update{Ticket: engine.Ticket{ID: id, Status: engine.Set("resolved")}})
}

const oneSlot = `{"people": [{"id": "ana", "groups": ["support"]}],
	"rules": [{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "max_active": 1}]}`
