package validate

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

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
	if size, plain := PlainSize(fields); plain {
		return size, nil
	}
	text := show.JSON(map[string]any(fields))
	if text == "" {
		return 0, invalid("fields", "cannot be written as JSON")
	}
	return len(text), checkJSON("fields", text)
}

// PlainSize is FieldsSize without the cost of writing JSON, for fields that have only numbers, booleans, text that
// needs no escape, and lists of those. For any others, plain is false.
func PlainSize(fields engine.Fields) (size int, plain bool) {
	size = len("{")
	for key, value := range fields {
		keySize, plainKey := scalarSize(key)
		if !plainKey {
			return 0, false
		}
		size += keySize + len(":")
		values, isList := value.([]any)
		if isList && values != nil {
			size += len("[]") + 1 - min(len(values), 1)
		} else {
			values = []any{value}
		}
		for _, value := range values {
			valueSize, plainValue := scalarSize(value)
			if size += valueSize + len(","); !plainValue {
				return 0, false
			}
		}
	}
	return size, true
}

func scalarSize(value any) (size int, plain bool) {
	switch value := value.(type) {
	case string:
		escaped := func(r rune) bool {
			return r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError || r == '\u2028' || r == '\u2029'
		}
		return len(value) + len(`""`), !strings.ContainsFunc(value, escaped)
	case json.Number:
		text := jsontext.Value(value)
		return len(text), text.Kind() == '0' && text.IsValid() && len(bytes.TrimSpace(text)) == len(text)
	case bool:
		return len(strconv.FormatBool(value)), true
	}
	return 0, false
}
