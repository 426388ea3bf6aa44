package simulate

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// A recorded ticket may have what its type has since lost. The engine would refuse it, or refuse
// the update that closed it, so a replay puts back the types, statuses and stages that are gone,
// and leaves out the values. What only the draft removes is still refused, which is the answer to
// the draft's question.

const outdatedNote = "Some recorded tickets have a type, status or stage that has since been removed, which no rule covers today. " +
	"--rules-of-the-time replays them under the rules that they had."

// usage is what recorded tickets had, by folded type id. It is read from the tickets' own events,
// since the configuration of their time may have expired.
type usage map[string]*engine.Type

func (u usage) of(typeID string) *engine.Type {
	id := engine.Fold(typeID)
	if u[id] == nil {
		u[id] = &engine.Type{ID: typeID}
	}
	return u[id]
}

func has(names []string, name string) bool {
	folded := engine.Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return engine.Fold(other) == folded })
}

func include(names *[]string, name string) {
	if name != "" && !slices.Contains(*names, name) && !has(*names, name) {
		*names = append(*names, name)
	}
}

func typeOf(types []engine.Type, id string) *engine.Type {
	for i := range types {
		if engine.Fold(types[i].ID) == engine.Fold(id) {
			return &types[i]
		}
	}
	return nil
}

func fieldOf(t *engine.Type, id string) *engine.Field {
	for i := 0; t != nil && i < len(t.Fields); i++ {
		if engine.Fold(t.Fields[i].ID) == engine.Fold(id) {
			return &t.Fields[i]
		}
	}
	return nil
}

// widen returns the types with what the tickets had and today's types lack, and whether there was
// any. A field that is required today is not required of them.
func (u usage) widen(types, todays []engine.Type) (_ []engine.Type, widened bool) {
	types = slices.Clone(types)
	for _, id := range slices.Sorted(maps.Keys(u)) {
		used, today, t := u[id], typeOf(todays, id), typeOf(types, id)
		switch {
		case t == nil && today != nil:
			continue
		case t == nil:
			types, widened = append(types, *used), true
			continue
		case today == nil:
			today = t
		}
		lost := func(used, today, own []string) []string {
			return slices.DeleteFunc(slices.Clone(used), func(name string) bool { return has(today, name) || has(own, name) })
		}
		statuses, stages := lost(used.Statuses, today.Statuses, t.Statuses), lost(used.Stages, today.Stages, t.Stages)
		widened = widened || len(statuses)+len(stages) > 0
		t.Done = slices.Concat(t.Done, lost(used.Done, today.Statuses, t.Statuses))
		t.Statuses, t.Stages, t.Fields = slices.Concat(t.Statuses, statuses), slices.Concat(t.Stages, stages), slices.Clone(t.Fields)
		for i, field := range t.Fields {
			if now := fieldOf(today, field.ID); now != nil && now.Required {
				t.Fields[i].Required = false
			}
		}
	}
	return types, widened
}

// currentValues returns recorded fields of a ticket of the type, with a blank for each value that
// neither today's field nor the variant's accepts. A multiselect keeps its other options.
func (v variant) currentValues(typeID string, fields engine.Fields) engine.Fields {
	today, own := typeOf(v.today, typeID), typeOf(v.workspace.Types, typeID)
	var current engine.Fields
	for id, value := range fields {
		field := fieldOf(own, id)
		if field == nil || validate.Accepts(field, value) {
			continue
		}
		if now := fieldOf(today, id); now != nil && validate.Accepts(now, value) {
			continue
		}
		if current == nil {
			current = maps.Clone(fields) // steps and runs share them
		}
		current[id] = nil
		if list, ok := value.([]any); ok && field.Kind == engine.FieldMultiselect {
			current[id] = slices.DeleteFunc(slices.Clone(list), func(option any) bool { return !validate.Accepts(field, []any{option}) })
		}
	}
	if current == nil {
		return fields
	}
	return current
}
