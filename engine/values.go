package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

var booleans = map[string]bool{"true": true, "yes": true, "false": false, "no": false}

// Accepts reports whether a ticket may have this value in the field.
func (f *Field) Accepts(value any) bool {
	_, _, err := f.parse(value)
	return err == nil
}

// parse checks a value against its field. It returns the form that the ticket stores, and the
// form that rules use: a number, an Instant, a bool, a string or a []string. A blank is nil in both.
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
		return json.Number(trimmed), exactly(trimmed, number), nil
	case FieldBoolean:
		value, ok := booleans[strings.ToLower(trimmed)]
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

// longNumber is a whole number too long for a float64: the nearest one, and what is left over.
type longNumber struct{ nearest, rest float64 }

func exactly(text string, nearest float64) any {
	if math.Abs(nearest) < 1<<53 {
		return nearest
	}
	whole, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return nearest
	}
	rounded, _ := big.NewFloat(nearest).Int(nil)
	rest, _ := whole.Sub(whole, rounded).Float64()
	return longNumber{nearest, rest}
}

// parseList takes a single option for a list of one.
func (f *Field) parseList(raw any) (stored, used any, err error) {
	if text, single := scalarText(raw); single && strings.TrimSpace(text) == "" {
		return nil, nil, nil
	} else if single {
		raw = []string{text}
	}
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
	case json.Number:
		return value.String(), true
	case bool, int, int32, int64, uint, uint32, uint64, float32:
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
