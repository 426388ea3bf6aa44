package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// parse checks a value against its field. It returns the form that the ticket stores, and the
// form that rules use: a float64, an Instant, a bool, a string or a []string. A blank is nil in both.
func (f *Field) parse(raw any) (stored, used any, err error) {
	if f.Kind == FieldMultiselect && raw != nil {
		return f.parseList(raw)
	}
	text, scalar := scalarText(raw)
	trimmed := strings.TrimSpace(text)
	if raw == nil || scalar && trimmed == "" {
		return nil, nil, nil
	}
	refuse := func(want string) (any, any, error) {
		return nil, nil, invalid("", "must be %s, not %s", want, describe(raw))
	}
	switch f.Kind {
	case FieldNumber:
		number, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || math.IsInf(number, 0) || !json.Valid([]byte(trimmed)) {
			return refuse("a number")
		}
		return json.Number(trimmed), number, nil
	case FieldBoolean:
		value, ok := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[strings.ToLower(trimmed)]
		if !ok {
			return refuse("true or false")
		}
		return value, value, nil
	case FieldDate:
		if _, err := time.Parse(time.DateOnly, trimmed); err != nil {
			return refuse("a date such as 2027-03-01")
		}
		return trimmed, trimmed, nil
	case FieldTime:
		clock, ok := parseClock(trimmed)
		if !ok {
			return refuse("a time of day such as 09:30")
		}
		return trimmed, clock.Format(time.TimeOnly), nil
	case FieldTimestamp:
		when, err := time.Parse(time.RFC3339, strings.Replace(trimmed, " ", "T", 1))
		if err != nil {
			return refuse("a time with its zone, such as 2027-03-01T09:00:00Z")
		}
		return when.Format(time.RFC3339Nano), instant(when), nil
	}
	if !scalar {
		return refuse("one value")
	}
	if f.Kind == FieldText {
		return text, trimmed, nil
	}
	option, err := oneOf("", "option", trimmed, f.Options)
	return option, option, err
}

func (f *Field) parseList(raw any) (stored, used any, err error) {
	names, ok := listText(raw)
	if !ok {
		return nil, nil, invalid("", "must be a list of options, not %s", describe(raw))
	}
	options, err := resolveAll("", names, among("option", f.Options))
	if err != nil || len(options) == 0 {
		return nil, nil, err
	}
	list := make([]any, len(options))
	for i, option := range options {
		list[i] = option
	}
	return list, slices.Sorted(slices.Values(options)), nil
}

func scalarText(raw any) (string, bool) {
	switch value := raw.(type) {
	case string:
		return value, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case time.Time:
		return value.Format(time.RFC3339Nano), true
	case json.Number, bool, int, int32, int64, uint, uint32, uint64, float32:
		return fmt.Sprint(value), true
	}
	return "", false
}

func listText(raw any) ([]string, bool) {
	if names, ok := raw.([]string); ok {
		return names, true
	}
	list, ok := raw.([]any)
	names := make([]string, len(list))
	for i, entry := range list {
		var scalar bool
		names[i], scalar = scalarText(entry)
		ok = ok && scalar
	}
	return names, ok
}

func describe(raw any) string {
	text, _ := json.Marshal(raw)
	return clip(string(text))
}

func parseClock(text string) (time.Time, bool) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM", "3PM"} {
		if clock, err := time.Parse(layout, text); err == nil {
			return clock, true
		}
	}
	return time.Time{}, false
}

// valueNames returns a used value as the names by which skills and memos know it.
func valueNames(value any) []string {
	if names, ok := value.([]string); ok || value == nil {
		return names
	}
	if name, ok := scalarText(value); ok {
		return []string{name}
	}
	return []string{fmt.Sprint(value)}
}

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

// readValues takes from an item's body the values that rules use.
func (b *Board) readValues(it *item) {
	it.values = nil
	t := b.types[Fold(it.ticket.Type)]
	if t == nil || !it.Open || len(it.body.Fields) == 0 || len(t.used) == 0 {
		return
	}
	it.values = make([]any, len(t.used))
	for key, raw := range it.body.Fields {
		slot, used := t.slots[Fold(key)]
		if !used {
			continue
		}
		_, value, err := t.used[slot].parse(raw)
		if err != nil {
			value = outdated(t.used[slot], raw)
		}
		it.values[slot] = value
	}
}

// outdated returns what becomes of a value that its field no longer takes. An option still asks
// for its skill, and anything else is blank.
func outdated(field *Field, raw any) any {
	if !field.Kind.HasOptions() {
		return nil
	}
	if names, ok := listText(raw); ok {
		return names
	}
	if name, ok := scalarText(raw); ok {
		return name
	}
	return nil
}

// value returns an item's value of a field that rules use, or nil. A stage's own value stands in for its ticket's.
func (b *Board) value(it *item, id string) (*Field, any) {
	t := b.types[Fold(it.ticket.Type)]
	slot, used := t.slots[Fold(id)]
	if !used {
		return nil, nil
	}
	for _, values := range [...][]any{it.values, it.ticket.values} {
		if slot < len(values) && values[slot] != nil {
			return t.used[slot], values[slot]
		}
	}
	return t.used[slot], nil
}
