package console

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
	"github.com/allot/allot/engine/scheduler"
)

func TestTheBacklogIsRebuiltFromEvents(t *testing.T) {
	t.Parallel()
	board, now := scheduler.NewBoard(), time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	create := func(id, group string) engine.Command {
		return engine.Create{Ticket: engine.Ticket{ID: id, Type: engine.Set("t"), Group: engine.Set(group)}}
	}
	update := func(ticket string) engine.Command { return engine.Update{Ticket: fromYAML[engine.Ticket](t, ticket)} }
	var want []float64
	for _, cmd := range []engine.Command{
		engine.Apply{File: fromYAML[engine.Workspace](t, `
groups: [g, empty, uncovered]
types: [{id: t, statuses: [new, done], done: [done]}]
people: [{id: p, groups: [g]}]
rules: [{id: r, type: t, groups: [g, empty], statuses: [new], max_active: 1}]`)},
		create("a", "g"), create("b", "g"), create("c", "g"), create("d", "g"), create("e", "uncovered"), create("f", "g"),
		update(`{id: d, group: empty}`), update(`{id: a, status: done}`), update(`{id: c, status: done}`), engine.Delete{Ticket: "e"},
		update(`{id: c, status: new}`), engine.Override{Ref: engine.Ref{Ticket: "f"}, Assignee: "p"}, engine.Delete{Ticket: "d"},
		engine.Override{Ref: engine.Ref{Ticket: "f"}},
		engine.Apply{File: fromYAML[engine.Workspace](t, `rules: [{id: r, type: t, groups: [g], statuses: [new], offer: 24h}]`)},
		create("g", "g"), engine.Respond{Ref: engine.Ref{Ticket: "c"}, Person: "p", Accept: true}, engine.Respond{Ref: engine.Ref{Ticket: "f"}, Person: "p"},
	} {
		now = now.Add(10 * time.Minute)
		// In the same instant, a ticket comes and goes.
		for _, cmd := range []engine.Command{cmd, create(now.String(), "g"), engine.Delete{Ticket: now.String()}} {
			_, err := board.Apply(cmd, scheduler.Sender{Actor: "test"}, now)
			require.NoError(t, err)
		}
		want = append(want, float64(board.Totals().Waiting))
	}
	moves := movesOf(slices.DeleteFunc(board.Flush().Events, func(e engine.Event) bool { return !slices.Contains(moveKinds, e.Kind) }))
	got := trendsOf(moves, board.Totals().Waiting, now)
	assert.Equal(t, slices.Compact(want), slices.Compact(got.backlog.Series[0].Values))
	assert.Equal(t, 4, got.assigned, "a, b, c, and the passer-by who came before a")
	assert.Contains(t, got.waits.Series[0].Values, time.Hour.Seconds(), "b waited for a")
}

func TestCoverMarksHoursThatAnyMinuteLeavesEmpty(t *testing.T) {
	t.Parallel()
	london, err := time.LoadLocation("Europe/London")
	require.NoError(t, err)
	saturday := time.Date(2027, 3, 27, 12, 0, 0, 0, london)
	profiles := fromYAML[[]engine.Profile](t, `
- {id: night, timezone: Europe/London, shifts: [{days: [fri, sat], from: "22:00", to: "06:00"}, {days: [sat], from: "01:00", to: "03:00"}]}
- {id: far, timezone: Asia/Kolkata, shifts: [{days: [sat], from: "09:00", to: "14:00"}]}
- {id: away, timezone: UTC, shifts: [{days: [sat], from: "09:00", to: "17:00"}], leave: [{from: 2027-03-27, to: 2027-03-27}]}
- {id: ill, timezone: UTC, shifts: [{days: [sun], from: "09:00", to: "17:00"}], attendance: {2027-03-28: absent}}
- {id: half, timezone: UTC, calendar: office, leave: [{from: 2027-03-27T14:30, to: 2027-03-27T16:00}]}`)
	calendars := fromYAML[[]engine.Calendar](t, `
- {id: office, timezone: Europe/Paris, hours: [{days: [sat, sun], from: "13:00", to: "19:00"}], holidays: [{from: 2027-03-28, to: 2027-03-28}]}`)
	var people []roster.Roster
	for _, profile := range profiles {
		people = append(people, rosterOf(profile, calendars))
	}
	var got []string
	for _, hours := range coverOf(people, []time.Time{saturday, saturday.AddDate(0, 0, 1)}) {
		var day []byte
		for _, hour := range hours {
			day = append(day, "012"[hour.onDuty])
		}
		got = append(got, string(day))
	}
	assert.Equal(t, []string{"111122110000110011000011", "11111000000000000000000"}, got, "the clocks go forward on the Sunday")
}

func TestANightShiftsMarkBelongsToItsFirstDay(t *testing.T) {
	t.Parallel()
	person := rosterOf(fromYAML[engine.Profile](t, `{id: p, timezone: Asia/Kolkata, shifts: [{days: [mon], from: "22:00", to: "06:00"}]}`), nil)
	assert.Equal(t, "2027-03-01", workday(person, time.Date(2027, 3, 2, 0, 29, 0, 0, time.UTC)))
	assert.Equal(t, "2027-03-02", workday(person, time.Date(2027, 3, 2, 0, 30, 0, 0, time.UTC)))
}
