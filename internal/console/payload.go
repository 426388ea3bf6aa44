package console

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/console/ui"
)

const (
	// mostKeys is the largest object that is shown by its keys without being declared.
	mostKeys = 30
	// longInput is the size in bytes above which a list links to an input instead of showing it.
	longInput = 8 << 10
)

func present(payload json.RawMessage) bool { return len(payload) > 0 && string(payload) != "null" }

// entriesOf returns an object's values as labelled text, the declared ones first. It returns nothing for other
// JSON, or for an object that is nested.
func entriesOf(payload json.RawMessage, declared []engine.Field) (entries []ui.Option) {
	var values engine.Fields
	if json.Unmarshal(payload, &values) != nil || len(values) > max(mostKeys, len(declared)) {
		return nil
	}
	var keys []string
	for _, field := range declared {
		keys = append(keys, field.ID)
	}
	for _, key := range append(keys, slices.Sorted(maps.Keys(values))...) {
		value, given := values[key]
		delete(values, key)
		if !flat(value) {
			return nil
		}
		if given {
			entries = append(entries, ui.Option{Label: ui.Words(key), Value: entryText(value)})
		}
	}
	return entries
}

func flat(value any) bool {
	_, object := value.(map[string]any)
	list, _ := value.([]any)
	return !object && !slices.ContainsFunc(list, func(entry any) bool { return entry == nil || !flat(entry) })
}

func entryText(value any) string {
	switch value {
	case true:
		return "Yes"
	case false:
		return "No"
	case nil:
		return "–"
	}
	return fieldText(value)
}

// readable shows a JSON string as its text, and other JSON indented.
func readable(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	// Indenting what is nested deeply multiplies its size, so only what is short is indented.
	var indented bytes.Buffer
	if len(raw) > 2000 || json.Indent(&indented, raw, "", "  ") != nil {
		return string(raw)
	}
	return indented.String()
}
