package sheet

import (
	"maps"
	"slices"
	"strconv"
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

func newPlan(stored engine.Person) *plan {
	return &plan{stored: stored, replaces: map[string]bool{}, marks: map[string]engine.Mark{}}
}

// plans holds a plan for each person, in the order in which the file names them.
type plans struct {
	stored map[string]engine.Person
	byID   map[string]*plan
	order  []*plan
}

func newPlans(workspace engine.Workspace) *plans {
	return &plans{stored: byID(workspace.People), byID: map[string]*plan{}}
}

func (all *plans) of(id string) *plan {
	if all.byID[id] == nil {
		all.byID[id] = newPlan(all.stored[engine.Fold(id)])
		all.order = append(all.order, all.byID[id])
	}
	return all.byID[id]
}

func (all *plans) command() engine.Command {
	people := make([]engine.Person, len(all.order))
	for i, p := range all.order {
		people[i] = p.update()
	}
	return engine.Apply{File: engine.Workspace{People: people}}
}

// addShift takes a shift without hours as time off.
func (p *plan) addShift(shift engine.Shift) {
	p.replaces[shift.Date] = true
	if shift.From != "" {
		p.shifts = append(p.shifts, shift)
	}
}

// keepUnsaid keeps the weekly shifts that the sheet lacks the columns for, and reports whether there are any.
// A row with the days and hours of one stands for it, and so does not turn every other week into every week.
func (p *plan) keepUnsaid(has func(column string) bool) bool {
	// A sheet may have until for leave alone.
	hasUntil := has("until") && (has("starting") || slices.ContainsFunc(p.shifts, func(s engine.Shift) bool { return s.Until != "" }))
	var kept []engine.Shift
	restated := map[string]bool{}
	for _, s := range p.stored.Shifts.Value {
		said := s
		if !has("starting") {
			said.Starting = ""
		}
		if !has("every") {
			said.Every = 0
		}
		if !hasUntil {
			said.Until = ""
		}
		if p.replaces[s.Date] && shiftKey(said) != shiftKey(s) {
			kept, restated[shiftKey(said)] = append(kept, s), true
		}
	}
	for _, s := range p.stored.Shifts.Value {
		delete(restated, shiftKey(s)) // such a row is a stored shift in its own right
	}
	p.shifts = append(slices.DeleteFunc(p.shifts, func(s engine.Shift) bool { return restated[shiftKey(s)] }), kept...)
	return kept != nil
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
	return strings.Join(append(slices.Sorted(slices.Values(s.Days)), s.Date, s.From, s.To, s.Starting, s.Until, strconv.Itoa(s.Every)), " ")
}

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
