package roster_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

func TestWorkedAgreesWithDuty(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	first := time.Date(2027, 3, 25, 12, 0, 0, 0, time.UTC) // London's clocks change on the 28th
	date := func(day int) string { return first.AddDate(0, 0, day).Format(time.DateOnly) }
	clock := func() string { return fmt.Sprintf("%02d:00", random.IntN(24)) }
	end := func(day int) string { return date(day) + []string{"", "T" + clock()}[random.IntN(2)] }
	zone := func() string { return []string{"UTC", "Europe/London", "Asia/Tokyo"}[random.IntN(3)] }
	shifts := func() (shifts []engine.Shift) {
		for range random.IntN(3) {
			shifts = append(shifts, engine.Shift{Days: engine.Weekdays[random.IntN(3):], From: clock(), To: clock()})
		}
		return shifts
	}
	for range 300 {
		holiday, away := date(random.IntN(6)), random.IntN(5)
		r := roster.Roster{
			Calendar: &engine.Calendar{Timezone: zone(), Hours: shifts(), Holidays: []engine.Leave{{From: holiday, To: holiday}}},
			Profile: engine.Profile{
				Timezone: zone(), Shifts: shifts(), Attendance: map[string]engine.Mark{date(random.IntN(6)): engine.Absent},
				Leave: []engine.Leave{{From: end(away), To: end(away + 1)}, {From: date(2) + "T11:00", To: date(2) + "T14:00"}},
			},
		}
		var worked []roster.Span
		for day := -2; day < 8; day++ {
			worked = append(worked, r.Worked(first.AddDate(0, 0, day))...)
		}
		for at := first; at.Before(first.AddDate(0, 0, 6)); at = at.Add(time.Hour) {
			works := slices.ContainsFunc(worked, func(s roster.Span) bool { return !s.From.After(at) && s.To.After(at) })
			require.Equal(t, r.DutyAt(at).OnShift, works, "%s: %+v %+v", at, r.Profile, r.Calendar)
		}
	}
}

func TestPartLeaveHasTheEndsThatFallOnTheDay(t *testing.T) {
	t.Parallel()
	r := roster.Roster{Profile: engine.Profile{Timezone: "Asia/Kolkata", Leave: []engine.Leave{
		{From: "2027-03-01T13:00", To: "2027-03-01T17:00"}, {From: "2027-03-02T15:00", To: "2027-03-04T11:00"}, {From: "2027-03-05", To: "2027-03-05"},
	}}}
	var got []string
	for day := range 5 {
		for _, part := range r.PartLeave(time.Date(2027, 3, 1+day, 12, 0, 0, 0, time.UTC)) {
			got = append(got, part.From.Format("Jan 2 15:04")+" to "+part.To.Format("Jan 2 15:04"))
		}
	}
	const zero = "Jan 1 00:00"
	assert.Equal(t, []string{"Mar 1 13:00 to Mar 1 17:00", "Mar 2 15:00 to " + zero, zero + " to Mar 4 11:00"}, got)
}
