package scenario

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

// exactKeys hold users' own text. All other text is names, which compare as ids do.
var exactKeys = []string{"id", "ticket", "title", "url", "note", "input", "output"}

// compare says how an item's JSON differs from the keys that are wanted of it, or returns "".
func compare(want, got engine.Fields) string {
	var faults []string
	for _, key := range slices.Sorted(maps.Keys(want)) {
		switch {
		case key == timelineKey:
			faults = append(faults, compareTimeline(want[key], got[key])...)
		case got[key] == nil && (want[key] == false || want[key] == ""): // an item's JSON leaves some of these out
		case !matches(want[key], got[key], slices.Contains(exactKeys, key)):
			faults = append(faults, fmt.Sprintf("expected %s %s, got %s", key, text(want[key]), text(got[key])))
		}
	}
	return strings.Join(faults, ", ")
}

// compareTimeline looks for the wanted events in order, with any others between them.
func compareTimeline(want, got any) []string {
	wanted, _ := want.([]any)
	events, _ := got.([]any)
	rest := events
	for i, event := range wanted {
		found := slices.IndexFunc(rest, func(candidate any) bool { return matches(event, candidate, false) })
		if found < 0 {
			return []string{fmt.Sprintf("expected timeline[%d] %s, got %s", i, text(event), text(excerpt(rest, event)))}
		}
		rest = rest[found+1:]
	}
	return nil
}

// excerpt cuts events down to their kind and the keys that like has.
func excerpt(events []any, like any) []map[string]any {
	keys, _ := like.(map[string]any)
	short := make([]map[string]any, len(events))
	for i, event := range events {
		whole, _ := event.(map[string]any)
		short[i] = maps.Clone(whole)
		maps.DeleteFunc(short[i], func(key string, _ any) bool {
			_, wanted := keys[key]
			return !wanted && key != "kind"
		})
	}
	return short
}

// matches compares only the keys that a wanted map has. Lists of names match in any order.
func matches(want, got any, exact bool) bool {
	switch want := want.(type) {
	case nil:
		return got == nil
	case map[string]any:
		got, ok := got.(map[string]any)
		for key, value := range want {
			ok = ok && matches(value, lookUp(got, key, exact), exact || slices.Contains(exactKeys, key))
		}
		return ok
	case []any:
		list, ok := got.([]any)
		if !exact {
			want, list = sorted(want), sorted(list)
		}
		return (ok || got == nil) && slices.EqualFunc(want, list, func(a, b any) bool { return matches(a, b, exact) })
	}
	return got != nil && (sameNumber(want, got) || text(want) == text(got) || !exact && sameMeaning(text(want), text(got)))
}

func lookUp(values map[string]any, key string, exact bool) any {
	if value, ok := values[key]; ok || exact {
		return value
	}
	for name, value := range values {
		if engine.Fold(name) == engine.Fold(key) {
			return value
		}
	}
	return nil
}

func sorted(list []any) []any {
	return slices.SortedFunc(slices.Values(list), func(a, b any) int {
		return strings.Compare(engine.Fold(text(a)), engine.Fold(text(b)))
	})
}

func sameNumber(a, b any) bool {
	parse := func(v any) (*big.Float, bool) {
		number, _ := v.(json.Number)
		return new(big.Float).SetPrec(256).SetString(string(number))
	}
	x, xIs := parse(a)
	y, yIs := parse(b)
	return xIs && yIs && x.Cmp(y) == 0
}

// sameMeaning reports whether two texts are one name, one instant or one duration.
func sameMeaning(a, b string) bool {
	if at, err := time.Parse(time.RFC3339, a); err == nil {
		other, err := time.Parse(time.RFC3339, b)
		return err == nil && at.Equal(other)
	}
	if length, err := time.ParseDuration(a); err == nil {
		other, err := time.ParseDuration(b)
		return err == nil && length == other
	}
	return engine.Fold(a) == engine.Fold(b)
}

func text(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	data, _ := json.Marshal(v) // v was read from JSON
	return string(data)
}
