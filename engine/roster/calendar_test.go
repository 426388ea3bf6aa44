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

// clockChanges has zones with a date near which their clocks change: by an hour, by half of one, at midnight, for
// Ramadan, by a whole day, and not at all.
var clockChanges = [][2]string{
	{"Europe/London", "2027-03-28"}, {"Europe/London", "2027-10-31"}, {"America/Chicago", "2027-03-14"}, {"America/Chicago", "2027-11-07"},
	{"Australia/Lord_Howe", "2027-04-04"}, {"Australia/Lord_Howe", "2027-10-03"}, {"America/Santiago", "2027-09-05"}, {"America/Santiago", "2027-04-04"},
	{"Africa/Casablanca", "2025-02-23"}, {"Pacific/Apia", "2011-12-30"}, {"Asia/Kathmandu", "2028-02-29"}, {"Pacific/Kiritimati", "1970-01-01"},
}

func randomCalendar(random *rand.Rand, zone string, near time.Time) *engine.Calendar {
	date := func() string { return near.AddDate(0, 0, random.IntN(40)-20).Format(time.DateOnly) }
	clock := func() string {
		return fmt.Sprintf("%02d:%02d", []int{random.IntN(4), random.IntN(24)}[random.IntN(2)], random.IntN(4)*15)
	}
	c := &engine.Calendar{Timezone: zone}
	for i := range random.IntN(5) {
		shift := engine.Shift{From: clock(), To: clock()}
		for _, day := range random.Perm(7)[:1+random.IntN(7)] {
			shift.Days = append(shift.Days, engine.Weekdays[day])
		}
		switch random.IntN(5) * min(i, 1) {
		case 1:
			shift.Days, shift.Date = nil, date()
		case 2:
			shift.Starting, shift.Every = date(), 2+random.IntN(2)
		case 3:
			shift.Until = date()
		}
		c.Hours = append(c.Hours, shift)
	}
	for range random.IntN(4) {
		run := []string{date(), date()}
		c.Holidays = append(c.Holidays, engine.Leave{From: slices.Min(run), To: []string{slices.Min(run), slices.Max(run)}[random.IntN(2)]})
	}
	return c
}

// isOpen takes the latest that the calendar's clocks have read so far, as a time in UTC.
func isOpen(c *engine.Calendar, reading time.Time) bool {
	hours := c.Hours
	if hours == nil {
		hours = []engine.Shift{{Days: engine.Weekdays, From: "00:00", To: "00:00"}}
	}
	clock := reading.Format("15:04")
	return slices.ContainsFunc(hours, func(s engine.Shift) bool {
		day := reading
		if s.To <= s.From && clock < s.To {
			day = day.AddDate(0, 0, -1)
		} else if clock < s.From || s.From < s.To && clock >= s.To {
			return false
		}
		date, weeks := day.Format(time.DateOnly), 0
		for d := day; s.Every > 0 && d.Format(time.DateOnly) > s.Starting; d = d.AddDate(0, 0, -1) {
			if d.Weekday() == time.Monday {
				weeks++
			}
		}
		weekly := slices.Contains(s.Days, engine.Weekdays[day.Weekday()]) && date >= s.Starting && (s.Until == "" || date <= s.Until) && weeks%max(s.Every, 1) == 0
		return (weekly || s.Date == date) && !slices.ContainsFunc(c.Holidays, func(h engine.Leave) bool { return h.From <= date && date <= h.To })
	})
}

func TestOpenTimeAgreesWithACountOfMinutes(t *testing.T) {
	t.Parallel()
	const minutes = 44 * 24 * 60
	for seed := range 5 * len(clockChanges) {
		random, change := rand.New(rand.NewPCG(uint64(seed), 0)), clockChanges[seed%len(clockChanges)]
		zone, err := time.LoadLocation(change[0])
		require.NoError(t, err)
		near, err := time.Parse(time.DateOnly, change[1])
		require.NoError(t, err)
		calendar := randomCalendar(random, change[0], near)
		hours, name := roster.NewHours(calendar), fmt.Sprintf("seed %d: %+v", seed, calendar)
		at := func(minute int) time.Time { return near.Add(time.Duration(minute-minutes/2) * time.Minute) }

		// opened[i] counts the open minutes before minute i. A repeated hour opens and closes nothing a second time.
		opened, reading := make([]int, minutes+1), time.Time{}
		for i := range minutes {
			_, offset := at(i).In(zone).Zone()
			if now := at(i).Add(time.Duration(offset) * time.Second); i == 0 || now.After(reading) {
				reading = now
			}
			if opened[i+1] = opened[i]; isOpen(calendar, reading) {
				opened[i+1]++
			}
		}
		for range 300 {
			from := []int{random.IntN(minutes), minutes/2 + random.IntN(4000) - 2000}[random.IntN(2)]
			to := from + random.IntN([]int{minutes - from, min(minutes-from, 600)}[random.IntN(2)])
			open := opened[to] - opened[from]
			length := time.Duration(open) * time.Minute
			require.Equal(t, length, hours.Between(at(from), at(to)), name)
			if open > 0 {
				reached, _ := slices.BinarySearch(opened, opened[to])
				opens, _ := slices.BinarySearch(opened, opened[from]+1)
				require.Equal(t, at(reached), hours.Add(at(from), length), name)
				require.Equal(t, at(opens-1), hours.Add(at(to), -length), name)
				require.Equal(t, at(opens-1), hours.Opens(at(from)), name)
			}
		}
	}
}

func TestOpenTimeFarAway(t *testing.T) {
	t.Parallel()
	hours := roster.NewHours(&engine.Calendar{Hours: []engine.Shift{{Days: []string{"mon"}, From: "09:00", To: "10:00"}}})
	monday := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	assert.Equal(t, monday.AddDate(0, 0, 7*999).Add(time.Hour), hours.Add(monday, 1000*time.Hour))
	assert.Zero(t, hours.Add(monday, 87600*time.Hour), "over a century away")
	assert.Equal(t, time.Date(1, 1, 1, 9, 30, 0, 0, time.UTC), hours.Add(time.Time{}, 30*time.Minute))
}
