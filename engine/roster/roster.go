// Package roster places people's shifts and leave in time, by the wall clock of their zone.
package roster

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// Duty is where a person's roster puts them, and until when that is sure to hold.
type Duty struct {
	Off, OnShift, Present bool
	// Until is zero for someone without a roster.
	Until time.Time
}

// DutyAt returns where a person stands at an instant.
func DutyAt(p engine.Profile, now time.Time) Duty {
	if len(p.Shifts)+len(p.Leave)+len(p.Attendance) == 0 {
		return Duty{}
	}
	today := now.In(location(p))
	d := Duty{Until: wall(today, 24*60)}
	inShift := false
	for _, span := range slices.Concat(Spans(p, dayAfter(today, -1)), Spans(p, today)) {
		switch {
		case span.From.After(now):
			d.Until = earlier(d.Until, span.From)
		case span.To.After(now):
			d.Until, inShift = earlier(d.Until, span.To), true
			if !span.OnLeave && span.Mark != engine.Absent {
				d.OnShift, d.Present = true, d.Present || span.Mark == engine.Present
			}
		}
	}
	date := today.Format(time.DateOnly)
	d.Off = inShift && !d.OnShift || !inShift && (OnLeave(p, date) || p.Attendance[date] == engine.Absent)
	return d
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// Spans returns the person's shifts that start on the date that day shows in its own zone.
func Spans(p engine.Profile, day time.Time) []Span {
	var spans []Span
	date, weekday := day.Format(time.DateOnly), engine.Weekdays[day.Weekday()]
	for _, shift := range p.Shifts {
		if shift.Date != date && !slices.Contains(shift.Days, weekday) {
			continue
		}
		from, to := minutes(shift.From), minutes(shift.To)
		if to <= from {
			to += 24 * 60
		}
		noon := time.Date(day.Year(), day.Month(), day.Day(), 12, 0, 0, 0, location(p))
		spans = append(spans, Span{Date: date, From: wall(noon, from), To: wall(noon, to), OnLeave: OnLeave(p, date), Mark: p.Attendance[date]})
	}
	return spans
}

// OnLeave reports whether a date, such as 2027-03-01, lies in any of the person's leave.
func OnLeave(p engine.Profile, date string) bool {
	return slices.ContainsFunc(p.Leave, func(leave engine.Leave) bool { return leave.From <= date && date <= leave.To })
}

// minutes reads a stored time of day.
func minutes(clock string) int {
	digit := func(i int) int { return int(clock[i] - '0') }
	return (digit(0)*10+digit(1))*60 + digit(3)*10 + digit(4)
}

func dayAfter(day time.Time, days int) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day()+days, 12, 0, 0, 0, time.UTC)
}

// wall returns the first instant at which the clocks of day's zone reach this many minutes past
// its midnight. time.Date would not do: it picks either of a repeated time, and may place a
// skipped one before the jump.
func wall(day time.Time, minutes int) time.Time {
	reading := time.Date(day.Year(), day.Month(), day.Day(), 0, minutes, 0, 0, time.UTC)
	at := reading.Add(-24 * time.Hour).In(day.Location())
	for {
		_, offset := at.Zone()
		_, end := at.ZoneBounds()
		reached := reading.Add(-time.Duration(offset) * time.Second).In(day.Location())
		switch {
		case reached.Before(at): // the clocks jumped over it
			return at
		case !end.After(at) || reached.Before(end):
			return reached
		}
		at = end
	}
}

func location(p engine.Profile) *time.Location {
	location, _ := zone(p.Timezone) // checked before it was stored
	return location
}

// Span is a shift on one date, as instants.
type Span struct {
	Date     string // the date on which it starts, to which leave and attendance apply
	From, To time.Time
	OnLeave  bool
	Mark     engine.Mark
}
