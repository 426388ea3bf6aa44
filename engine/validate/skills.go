package validate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// checkSkills resolves skills against the types' fields. One that the person already has passes
// even if its field or option has since been removed.
func (c *Config) checkSkills(skills, stored map[string][]string) (map[string][]string, error) {
	checked := map[string][]string{}
	for _, typed := range slices.Sorted(maps.Keys(skills)) {
		field := c.skillFields[engine.Fold(typed)]
		var held []string
		for id, values := range stored {
			if engine.Fold(id) == engine.Fold(typed) {
				held = append(held, values...)
			}
		}
		if field == nil && held == nil {
			return nil, engine.Unknown("skills."+show.Clip(typed), "field", typed, c.fieldIDs)
		} else if field == nil {
			field = &skillField{id: typed}
		}
		id := field.id
		resolve := among("option", slices.Concat(field.options, held))
		if field.free {
			resolve = NewName
		}
		values, err := resolveAll("skills."+id, slices.Concat(skills[typed], checked[id]), resolve)
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			checked[id] = values
		}
	}
	return nilIfEmpty(checked), nil
}

// skillField is a field as people's skills see it, across all the types that have it.
type skillField struct {
	id      string
	options []string
	spelled map[string]string // the options, by folded name
	// free is set if any of the types gives it no options, so that any value is a skill.
	free bool
}

func skillFieldsOf(types []engine.Type) map[string]*skillField {
	fields := map[string]*skillField{}
	for _, t := range types {
		for _, field := range t.Fields {
			f := fields[engine.Fold(field.ID)]
			if f == nil {
				f = &skillField{id: field.ID, spelled: map[string]string{}}
				fields[engine.Fold(field.ID)] = f
			}
			f.options, f.free = append(f.options, field.Options...), f.free || !field.Kind.HasOptions()
			for _, option := range field.Options {
				f.spelled[engine.Fold(option)] = cmp.Or(f.spelled[engine.Fold(option)], option)
			}
		}
	}
	return fields
}

// spell returns a value as a person's skills store it, or "" if it is no skill.
func (f *skillField) spell(value string) string {
	if f.free {
		return value
	}
	return f.spelled[engine.Fold(value)]
}

func (c *Config) fieldIDs(yield func(string) bool) {
	for _, field := range c.skillFields {
		if !yield(field.id) {
			return
		}
	}
}

// checkLevels returns the levels above 1. A level in a skill that the person lacks is refused if the patch gave
// it, and is otherwise dropped, since its skill has been removed.
func checkLevels(levels map[string]map[string]int, skills map[string][]string, given bool) (map[string]map[string]int, error) {
	checked := map[string]map[string]int{}
	fields := slices.Collect(maps.Keys(skills))
	for _, typedField := range slices.Sorted(maps.Keys(levels)) {
		for _, typed := range slices.Sorted(maps.Keys(levels[typedField])) {
			place, level := show.Clip("levels."+typedField+"."+typed), levels[typedField][typed]
			field, _ := Spelling(typedField, fields)
			value, has := Spelling(typed, skills[field])
			switch {
			case level < 1 || level > engine.MaxLevel:
				return nil, invalid(place, "must be from 1 to %d", engine.MaxLevel)
			case !has && given:
				return nil, invalid(place, "is a level in a skill that the person does not have; add it to skills")
			case has && level > 1:
				if checked[field] == nil {
					checked[field] = map[string]int{}
				}
				checked[field][value] = level
			}
		}
	}
	return nilIfEmpty(checked), nil
}
