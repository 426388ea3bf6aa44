package roster

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// Location returns the zone in which the person's shifts run: their calendar's if its hours are their shifts.
func (r Roster) Location() *time.Location {
	_, zone := r.shifts()
	return zone
}

// Worked returns what is left of [Roster.Spans] without holidays, absence and leave. Leave in the middle of a shift
// splits it in two.
func (r Roster) Worked(day time.Time) []Span {
	parts := slices.DeleteFunc(r.Spans(day), func(s Span) bool { return s.Mark == engine.Absent || r.OnHoliday(s.Date) })
	if len(parts) == 0 {
		return nil
	}
	date, zone := parts[0].Date, r.Location()
	for _, leave := range r.Leave {
		from, to := r.instantOf(leave.From), r.instantOf(leave.To)
		if from.IsZero() && date < leave.From || to.IsZero() && leave.To < date {
			continue
		}
		var left []Span
		for _, part := range parts {
			before, after := part, part
			if from.Before(part.To) {
				before.To = from.In(zone)
			}
			if to.After(part.From) {
				after.From = to.In(zone)
			}
			if !from.IsZero() {
				left = append(left, before)
			}
			if !to.IsZero() {
				left = append(left, after)
			}
		}
		parts = slices.DeleteFunc(left, func(s Span) bool { return !s.From.Before(s.To) })
	}
	return parts
}

// PartLeave returns the leave that begins or ends at a time during the date that day shows in its own zone.
// From is zero if it began before that date, and To is zero if it lasts beyond it.
func (r Roster) PartLeave(day time.Time) (parts []Span) {
	date, zone := day.Format(time.DateOnly), r.Location()
	start, end := wall(day, 0, zone), wall(day, 24*60, zone)
	for _, leave := range r.Leave {
		from, to := r.instantOf(leave.From), r.instantOf(leave.To)
		part := Span{Date: date, OnLeave: true}
		if from.After(start) && from.Before(end) {
			part.From = from.In(zone)
		}
		if to.After(start) && to.Before(end) {
			part.To = to.In(zone)
		}
		if !part.From.IsZero() || !part.To.IsZero() {
			parts = append(parts, part)
		}
	}
	return parts
}
