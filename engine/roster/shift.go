package roster

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// Span is a shift on one date, as instants.
type Span struct {
	Date     string // the date on which it starts, to which leave, holidays and attendance apply
	From, To time.Time
	OnLeave  bool
	Mark     engine.Mark
}

// spansOn returns the shifts that start on the date that day shows in its own zone.
func spansOn(day time.Time, shifts []engine.Shift, zone *time.Location) []Span {
	var spans []Span
	date := day.Format(time.DateOnly)
	for _, shift := range shifts {
		if shift.Date != date && !recursOn(shift, day, date) {
			continue
		}
		from, to := minutes(shift.From), minutes(shift.To)
		if to <= from {
			to += 24 * 60
		}
		spans = append(spans, Span{Date: date, From: wall(day, from, zone), To: wall(day, to, zone)})
	}
	return spans
}

func recursOn(shift engine.Shift, day time.Time, date string) bool {
	if !slices.Contains(shift.Days, engine.Weekdays[day.Weekday()]) || date < shift.Starting || shift.Until != "" && date > shift.Until {
		return false
	}
	if shift.Every == 0 {
		return true
	}
	starting, _ := time.Parse(time.DateOnly, shift.Starting) // checked before it was stored
	return (weekOf(day)-weekOf(starting))%int64(shift.Every) == 0
}

// weekOf numbers the weeks, which begin on Mondays.
func weekOf(day time.Time) int64 {
	const week = 7 * 24 * 60 * 60
	firstMonday := time.Date(0, time.January, -4, 0, 0, 0, 0, time.UTC) // before every date that can be stored
	return (dayAfter(day, 0).Unix() - firstMonday.Unix()) / week
}
