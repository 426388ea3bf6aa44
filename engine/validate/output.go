package validate

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// checkOutputs returns a type's declared outputs, keyed by the stage as the type spells it.
func checkOutputs(t engine.Type) (map[string][]engine.Field, error) {
	checked := map[string][]engine.Field{}
	for _, typed := range slices.Sorted(maps.Keys(t.Outputs)) {
		place := "outputs." + show.Clip(typed)
		stage, err := OneOf(place, "stage", typed, t.Stages)
		switch {
		case err != nil:
			return nil, err
		case checked[stage] != nil:
			return nil, invalid(place, "is given twice, in different letter cases")
		case len(t.Outputs[typed]) == 0:
			return nil, invalid(place, "needs at least one field; leave it out for a stage that takes any output")
		}
		if checked[stage], err = checkFields(place, t.Outputs[typed], nil); err != nil {
			return nil, err
		}
	}
	return nilIfEmpty(checked), nil
}

// Output checks what a stage is completed with against its declared fields, if it has any. It returns the
// form that is stored, in which each value is of its field's kind and a blank one is left out.
func Output(declared []engine.Field, output json.RawMessage) (json.RawMessage, error) {
	output, err := Payload("output", output)
	if err != nil || declared == nil {
		return output, err
	}
	shape, ids := NewType(engine.Type{Fields: declared}), make([]string, len(declared))
	for i, field := range declared {
		ids[i] = field.ID
	}
	var given engine.Fields
	if output != nil && json.Unmarshal(output, &given) != nil {
		return nil, invalid("output", "must be an object with the keys %s, not %s", show.Clip(show.JSON(ids)), show.Clip(string(output)))
	}
	values := engine.Fields{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		place, field := "output."+show.Clip(key), shape.Field(key)
		if field == nil {
			return nil, engine.Unknown(place, "field", key, slices.Values(ids))
		}
		value, _, err := Value(field, given[key])
		switch {
		case err != nil:
			return nil, engine.Within(place, err)
		case values[field.ID] != nil:
			return nil, invalid(place, "is given twice, in different letter cases")
		case value != nil:
			values[field.ID] = value
		}
	}
	for _, field := range declared {
		if field.Required && values[field.ID] == nil {
			return nil, invalid("output."+field.ID, "is required")
		}
	}
	return Payload("output", json.RawMessage(show.JSON(map[string]any(values))))
}
