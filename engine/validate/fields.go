package validate

import (
	"reflect"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// MergeFields lays a patch over stored fields. It returns the result and the keys that changed.
// Neither argument is changed.
func (t *Type) MergeFields(stored, patch engine.Fields) (merged, changed engine.Fields, err error) {
	merged, changed = make(engine.Fields, len(stored)+len(patch)), engine.Fields{}
	for key, value := range stored {
		if field := t.Field(key); field != nil {
			key = field.ID
		}
		merged[key] = value
	}
	var problems []error
	given := make(map[string]bool, len(patch))
	for key, value := range patch {
		err := engine.CheckText("", key)
		if field := t.Field(key); field != nil {
			if key = field.ID; given[key] {
				err = invalid("", "is given twice, in different letter cases")
			} else {
				value, _, err = Value(field, value)
			}
			given[key] = true
		}
		if err != nil {
			problems = append(problems, engine.Within("fields."+show.Clip(key), err))
		} else if old, had := merged[key]; had != (value != nil) || had && !sameValue(old, value) {
			changed[key] = value
		}
		if merged[key] = value; value == nil {
			delete(merged, key)
		}
	}
	if len(problems) > 0 { // the same one every time, whatever the order of the map
		return nil, nil, slices.MinFunc(problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	}
	return nilIfEmpty(merged), changed, nil
}

// sameValue falls back on JSON only for what a Go caller may give in another type, such as an int.
func sameValue(stored, given any) bool {
	return reflect.DeepEqual(stored, given) || reflect.TypeOf(stored) != reflect.TypeOf(given) && show.JSON(stored) == show.JSON(given)
}

// FieldsSize returns the size of fields as JSON, and refuses those that cannot be stored.
func FieldsSize(fields engine.Fields) (int, error) {
	if len(fields) == 0 {
		return 0, nil
	}
	text := show.JSON(map[string]any(fields))
	if text == "" {
		return 0, invalid("fields", "cannot be written as JSON")
	}
	return len(text), checkJSON("fields", text)
}
