package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// plan is what a roster sheet says about one person. Its weekly shifts replace all their weekly
// ones, and its shifts on a date replace theirs on that date, so next week's sheet leaves this week alone.
type plan struct {
	stored engine.Person
	shifts []engine.Shift
	// replaces holds the dates whose shifts are replaced, and "" for the weekly ones.
	replaces map[string]bool
	leave    []engine.Leave
	marks    map[string]engine.Mark
}

// addShift takes a shift without hours as time off.
func (p *plan) addShift(shift engine.Shift) {
	p.replaces[shift.Date] = true
	if shift.From != "" {
		p.shifts = append(p.shifts, shift)
	}
}

// update names only what changes, so that the same shifts in another order are no change.
func (p *plan) update() engine.Person {
	person := engine.Person{ID: p.stored.ID}
	stored := p.stored.Shifts.Value
	kept := slices.DeleteFunc(slices.Clone(stored), func(s engine.Shift) bool { return p.replaces[s.Date] })
	shifts, keys := distinct(append(kept, p.shifts...), shiftKey)
	if _, before := distinct(stored, shiftKey); !maps.Equal(keys, before) {
		slices.SortStableFunc(shifts, func(a, b engine.Shift) int { return strings.Compare(a.Date, b.Date) })
		person.Shifts = engine.Set(shifts)
	}

	before, _ := distinct(p.stored.Leave.Value, leaveKey)
	if leave, _ := distinct(slices.Concat(before, p.leave), leaveKey); len(leave) > len(before) {
		person.Leave = engine.Set(leave)
	}
	if len(p.marks) > 0 {
		person.Attendance = engine.Set(p.marks)
	}
	return person
}

func shiftKey(s engine.Shift) string {
	return strings.Join(append(slices.Sorted(slices.Values(s.Days)), s.Date, s.From, s.To), " ")
}

func leaveKey(l engine.Leave) string { return l.From + " " + cmp.Or(l.To, l.From) }

// distinct returns the first entry with each key, and the keys.
func distinct[T any](list []T, key func(T) string) ([]T, map[string]bool) {
	first, keys := []T{}, map[string]bool{}
	for _, entry := range list {
		if k := key(entry); !keys[k] {
			keys[k], first = true, append(first, entry)
		}
	}
	return first, keys
}
