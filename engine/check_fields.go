package engine

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// mergeFields lays a patch over stored fields. It returns the result and the keys that changed.
// Neither argument is changed.
func (t *ticketType) mergeFields(stored, patch Fields) (merged, changed Fields, err error) {
	merged, changed = make(Fields, len(stored)+len(patch)), Fields{}
	for key, value := range stored {
		if field := t.fields[Fold(key)]; field != nil {
			key = field.ID
		}
		merged[key] = value
	}
	var problems []error
	given := make(map[string]bool, len(patch))
	for key, value := range patch {
		err := checkText("", key)
		if field := t.fields[Fold(key)]; field != nil {
			if key = field.ID; given[key] {
				err = invalid("", "is given twice, in different letter cases")
			} else {
				value, _, err = field.parse(value)
			}
			given[key] = true
		}
		if err != nil {
			problems = append(problems, within("fields."+clip(key), err))
		} else if old, had := merged[key]; had != (value != nil) || had && describeWhole(old) != describeWhole(value) {
			changed[key] = value
		}
		if merged[key] = value; value == nil {
			delete(merged, key)
		}
	}
	if len(problems) > 0 { // the same one every time, whatever the order of the map
		return nil, nil, slices.MinFunc(problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	}
	return merged, changed, nil
}

func describeWhole(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// fieldsSize returns the size of fields as JSON, and refuses those that cannot be stored.
func fieldsSize(fields Fields) (int, error) {
	if len(fields) == 0 {
		return 0, nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(map[string]any(fields)); err != nil {
		return 0, invalid("fields", "cannot be written as JSON: %v", errors.Unwrap(err))
	}
	return text.Len(), checkJSON("fields", text.String())
}

// maxDepth keeps a value well within what every JSON reader on its way will take.
const maxDepth = 64

// checkJSON refuses valid JSON that holds a NUL or is nested too deeply.
func checkJSON(field, text string) error {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			if i++; strings.HasPrefix(text[i:], "u0000") {
				return invalid(field, "must not contain a NUL character")
			}
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return Errorf(TooLarge, field, "is nested too deeply; the limit is %d levels", maxDepth)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}
