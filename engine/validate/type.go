package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// CheckType returns a type's stored form. Names that the old type had keep their spelling, since
// items and rules hold them. It leaves Triage as it is.
func CheckType(t, old engine.Type) (_ engine.Type, err error) {
	if t.Statuses, err = defineAll("statuses", t.Statuses, old.Statuses); err != nil {
		return t, err
	}
	if len(t.Statuses) == 0 {
		return t, invalid("statuses", "a type needs at least one status")
	}
	if t.Done, err = resolveAll("done", t.Done, among("status", t.Statuses)); err != nil {
		return t, err
	}
	if t.Parked, err = resolveAll("parked", t.Parked, among("status", t.Statuses)); err != nil {
		return t, err
	}
	if i := slices.IndexFunc(t.Parked, func(status string) bool { return slices.Contains(t.Done, status) }); i >= 0 {
		return t, invalid(at("parked", i), "%q is a done status, and only open tickets can be parked", t.Parked[i])
	}
	if t.Stages, err = defineAll("stages", t.Stages, old.Stages); err != nil {
		return t, err
	}
	if i := slices.IndexFunc(t.Stages, func(stage string) bool { return strings.ContainsAny(stage, ":/") }); i >= 0 {
		return t, invalid(at("stages", i), "%q must not contain a colon or a slash", t.Stages[i])
	}
	if t.Fields, err = checkFields("fields", t.Fields, old.Fields); err != nil {
		return t, err
	}
	if i := slices.IndexFunc(t.Fields, func(f engine.Field) bool { return engine.Fold(f.ID) == engine.ByPriority }); i >= 0 {
		return t, invalid(at("fields", i)+".id", "every ticket has a priority already; give the field another id")
	}
	t.Outputs, err = checkOutputs(t)
	return t, err
}

func checkFields(place string, fields, old []engine.Field) ([]engine.Field, error) {
	oldFields, claimed := map[string]engine.Field{}, map[string]bool{}
	for _, field := range old {
		oldFields[engine.Fold(field.ID)] = field
	}
	return checkEach(place, fields, func(field engine.Field) (_ engine.Field, err error) {
		if field.ID, err = claimID(field.ID, claimed); err != nil {
			return field, err
		}
		return checkField(field, oldFields[engine.Fold(field.ID)])
	})
}

func checkField(f, old engine.Field) (_ engine.Field, err error) {
	f.ID = cmp.Or(old.ID, f.ID)
	if f.Kind, err = OneOf("kind", "kind", engine.FieldKind(strings.ReplaceAll(string(f.Kind), "-", "")), engine.FieldKinds); err != nil {
		return f, err
	}
	if f.Options, err = defineAll("options", f.Options, old.Options); err != nil {
		return f, err
	}
	switch {
	case f.Kind.HasOptions() && len(f.Options) == 0:
		return f, invalid("options", "a %s field needs options", f.Kind)
	case !f.Kind.HasOptions() && len(f.Options) > 0:
		return f, invalid("options", "a %s field has no options; use a dropdown", f.Kind)
	}
	return f, nil
}

// defineAll checks a list of new names, and gives those already known their old spelling.
func defineAll(field string, names, known []string) ([]string, error) {
	spelled, claimed := map[string]string{}, map[string]bool{}
	for _, name := range known {
		spelled[engine.Fold(name)] = name
	}
	return checkEach(field, names, func(name string) (string, error) {
		name, err := claimID(name, claimed)
		return cmp.Or(spelled[engine.Fold(name)], name), unplaced(err)
	})
}
