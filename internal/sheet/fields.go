package sheet

import (
	"slices"

	"github.com/allot/allot/engine"
)

// declaredFields returns each field once, though several types may have it.
func declaredFields(workspace engine.Workspace, keep func(engine.Field) bool) []string {
	var fields []string
	seen := map[string]bool{}
	for _, kind := range workspace.Types {
		for _, field := range kind.Fields {
			if keep(field) && !seen[engine.Fold(field.ID)] {
				seen[engine.Fold(field.ID)] = true
				fields = append(fields, field.ID)
			}
		}
	}
	return fields
}

// optionsOf returns a field's options in all the types, or none if one of them takes any value.
func optionsOf(types []engine.Type, id string) []string {
	var options []string
	for _, kind := range types {
		field, ok := fieldOf(kind, id)
		if ok && !field.Kind.HasOptions() {
			return nil
		}
		options = append(options, field.Options...)
	}
	return options
}

func fieldOf(kind engine.Type, id string) (engine.Field, bool) {
	at := slices.IndexFunc(kind.Fields, func(f engine.Field) bool { return engine.Fold(f.ID) == engine.Fold(id) })
	if at < 0 {
		return engine.Field{}, false
	}
	return kind.Fields[at], true
}

// valueOf looks a field up without regard to letter case.
func valueOf[V any](values map[string]V, field string) V {
	if value, ok := values[field]; ok {
		return value
	}
	for key, value := range values {
		if engine.Fold(key) == engine.Fold(field) {
			return value
		}
	}
	return *new(V)
}

// columnsOfKind returns the columns of the fields of some kinds.
func columnsOfKind(workspace engine.Workspace, kinds ...engine.FieldKind) []string {
	columns := declaredFields(workspace, func(f engine.Field) bool { return slices.Contains(kinds, f.Kind) })
	for i, field := range columns {
		columns[i] = fieldPrefix + field
	}
	return columns
}
