package engine

import (
	"slices"
	"time"
)

// duty is where a person's roster puts them, and until when that is sure to hold.
type duty struct {
	off, onShift, present bool
	until                 Instant
}

func (p Profile) dutyAt(now time.Time) duty {
	if len(p.Shifts)+len(p.Leave)+len(p.Attendance) == 0 {
		return duty{until: never}
	}
	today := now.In(p.location())
	d := duty{until: instant(wall(today, 24*60))}
	inShift := false
	for _, span := range slices.Concat(p.Spans(dayAfter(today, -1)), p.Spans(today)) {
		switch {
		case span.From.After(now):
			d.until = min(d.until, instant(span.From))
		case span.To.After(now):
			d.until, inShift = min(d.until, instant(span.To)), true
			if !span.OnLeave && span.Mark != Absent {
				d.onShift, d.present = true, d.present || span.Mark == Present
			}
		}
	}
	date := today.Format(time.DateOnly)
	d.off = inShift && !d.onShift || !inShift && (p.onLeave(date) || p.Attendance[date] == Absent)
	d.until = max(d.until, instant(now)+1)
	return d
}

// Spans returns the person's shifts that start on the date that day shows in its own zone.
func (p Profile) Spans(day time.Time) []Span {
	var spans []Span
	date, weekday := day.Format(time.DateOnly), Weekdays[day.Weekday()]
	for _, shift := range p.Shifts {
		if shift.Date != date && !slices.Contains(shift.Days, weekday) {
			continue
		}
		from, to := minutes(shift.From), minutes(shift.To)
		if to <= from {
			to += 24 * 60
		}
		noon := time.Date(day.Year(), day.Month(), day.Day(), 12, 0, 0, 0, p.location())
		spans = append(spans, Span{Date: date, From: wall(noon, from), To: wall(noon, to), OnLeave: p.onLeave(date), Mark: p.Attendance[date]})
	}
	return spans
}

func (p Profile) onLeave(date string) bool {
	return slices.ContainsFunc(p.Leave, func(leave Leave) bool { return leave.From <= date && date <= leave.To })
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

func (p Profile) location() *time.Location {
	location, _ := zone(p.Timezone) // checked before it was stored
	return location
}
