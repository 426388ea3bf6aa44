package simulate

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
)

// A recorded profile may name what has since been removed, for which the engine would refuse the whole person.

// withKnownNames returns a recorded profile without what the workspace lacks.
func withKnownNames(person engine.Person, ws engine.Workspace) engine.Person {
	if person.Calendar.Has() && !hasCalendar(ws.Calendars, person.Calendar.Value) {
		person.Calendar = engine.Null[string]()
	}
	person.Caps.Value = maps.Clone(person.Caps.Value)
	maps.DeleteFunc(person.Caps.Value, func(id string, _ int) bool {
		return !slices.ContainsFunc(ws.Rules, func(rule engine.Rule) bool { return engine.Fold(rule.ID) == engine.Fold(id) })
	})
	return withKnownSkills(person, ws.Types)
}

func hasCalendar(calendars []engine.Calendar, id string) bool {
	return slices.ContainsFunc(calendars, func(c engine.Calendar) bool { return engine.Fold(c.ID) == engine.Fold(id) })
}

// withCalendars adds the older calendars that are gone, so that people who had one keep their hours.
func withCalendars(calendars, older []engine.Calendar) []engine.Calendar {
	all := slices.Clone(calendars)
	for _, calendar := range older {
		if len(all) < engine.MaxCalendars && !hasCalendar(calendars, calendar.ID) {
			all = append(all, calendar)
		}
	}
	return all
}

func withKnownSkills(person engine.Person, types []engine.Type) engine.Person {
	skills, levels := map[string][]string{}, map[string]map[string]int{}
	for field, values := range person.Skills.Value {
		for _, value := range values {
			if isSkill(types, field, value) {
				skills[field] = append(skills[field], value)
			}
		}
	}
	for field, values := range person.Levels.Value {
		kept := maps.Clone(values)
		if maps.DeleteFunc(kept, func(value string, _ int) bool { return !isSkill(types, field, value) }); len(kept) > 0 {
			levels[field] = kept
		}
	}
	if person.Skills.Has() {
		person.Skills.Value = skills
	}
	if person.Levels.Has() {
		person.Levels.Value = levels
	}
	return person
}

func isSkill(types []engine.Type, field, value string) bool {
	return slices.ContainsFunc(types, func(t engine.Type) bool {
		f := fieldOf(&t, field)
		return f != nil && (!f.Kind.HasOptions() || has(f.Options, value))
	})
}
