package sheet

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/icalendar"
)

const hourLayout = "15:04"

// datedShifts cuts a span into shifts, none of which can be longer than a day.
func datedShifts(from, to time.Time) (shifts []engine.Shift) {
	for ; from.Before(to); from = from.Add(oneDay) {
		end := from.Add(min(to.Sub(from), oneDay))
		shifts = append(shifts, engine.Shift{Date: from.Format(time.DateOnly), From: from.Format(hourLayout), To: end.Format(hourLayout)})
	}
	return shifts
}

func isWeekly(e *icalendar.Event, series icalendar.Series) bool {
	return series.Weeks > 0 && len(series.Regular) > 0 && e.Length <= oneDay
}

// weeklyShifts returns the weekly shifts that give exactly the occurrences of a rule. There are none if
// its hours move on the person's clock, as when only one of two zones has summer time.
//
// A skipped occurrence ends the shifts, and others start after it.
func weeklyShifts(e *icalendar.Event, series icalendar.Series, zone *time.Location) (shifts []engine.Shift, ok bool) {
	if !isWeekly(e, series) {
		return nil, false
	}
	first, firstEnd := spanOf(e, series.Regular[0].Start, zone)
	hours := engine.Shift{From: first.Format(hourLayout), To: firstEnd.Format(hourLayout)}
	if series.Weeks > 1 {
		hours.Every = series.Weeks
	}
	var run []time.Time
	for _, o := range series.Regular {
		from, to := spanOf(e, o.Start, zone)
		switch {
		case from.Sub(o.Start) != first.Sub(series.Regular[0].Start), to.Sub(from) != firstEnd.Sub(first):
			return nil, false
		case o.Skipped:
			shifts, run = append(shifts, shiftsOfRun(run, hours)...), nil
		default:
			run = append(run, from)
		}
	}
	last := shiftsOfRun(run, hours)
	for i := range last {
		if series.Unfinished && series.Until.IsZero() {
			last[i].Until = ""
		} else if series.Unfinished {
			timeOfDay := first.Sub(first.Truncate(oneDay))
			last[i].Until = e.On(zone, series.Until).Add(-timeOfDay).Format(time.DateOnly)
		}
	}
	return append(shifts, last...), true
}

// shiftsOfRun makes a shift for each week of the round, since a shift's weeks begin on Monday and a rule's need not.
func shiftsOfRun(run []time.Time, hours engine.Shift) (shifts []engine.Shift) {
	const week = 7 * oneDay
	places := map[int64]int{}
	for _, start := range run {
		// Truncate counts from the year 1, which began on a Monday.
		round := (start.Truncate(week).Unix() - run[0].Truncate(week).Unix()) / int64(week.Seconds()) % int64(max(hours.Every, 1))
		if _, seen := places[round]; !seen {
			hours.Starting, hours.Until = start.Format(time.DateOnly), run[len(run)-1].Format(time.DateOnly)
			places[round], shifts = len(shifts), append(shifts, hours)
		}
		if shift, day := &shifts[places[round]], engine.Weekdays[start.Weekday()]; !slices.Contains(shift.Days, day) {
			shift.Days = append(shift.Days, day)
			slices.SortFunc(shift.Days, func(a, b string) int { return fromMonday(a) - fromMonday(b) })
		}
	}
	return shifts
}

func fromMonday(day string) int { return (slices.Index(engine.Weekdays, day) + 6) % 7 }
