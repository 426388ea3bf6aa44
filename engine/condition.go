package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine/internal/show"
)

// Conditions hold if any one of their maps does, and a map holds if all its keys do. A key is one of
// [ConditionKeys] or a field's id. Its value is a value, a list of values, a map with min and max or
// with contains, or nil for a blank. In JSON, one map can stand without the list.
type Conditions []Fields

// The keys of a condition that are not fields.
const (
	KeyPriority = "priority"
	KeyTitle    = "title"
	KeyGroup    = "group"
	KeyStatus   = "status"
	KeyInstance = "instance"

	// FieldPrefix goes before the id of a field that has one of those names.
	FieldPrefix = "fields."
)

// ConditionKeys lists the keys of a condition that are not fields.
var ConditionKeys = []string{KeyPriority, KeyTitle, KeyGroup, KeyStatus, KeyInstance}

// MarshalJSON implements encoding/json.Marshaler.
func (c Conditions) MarshalJSON() ([]byte, error) {
	if len(c) == 1 {
		return json.Marshal(c[0])
	}
	return json.Marshal([]Fields(c))
}

// UnmarshalJSON implements encoding/json.Unmarshaler.
func (c *Conditions) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, c) }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *Conditions) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind == '[' || kind == 'n' {
		return json.UnmarshalDecode(dec, (*[]Fields)(c))
	}
	*c = make(Conditions, 1)
	return json.UnmarshalDecode(dec, &(*c)[0])
}

// String says stored conditions in plain words, such as: amount is at least 1000 and tier is gold.
func (c Conditions) String() string {
	alternatives := make([]string, len(c))
	for i, condition := range c {
		var parts []string
		for _, key := range slices.Sorted(maps.Keys(condition)) {
			parts = append(parts, key+" "+describeTest(condition[key]))
		}
		alternatives[i] = strings.Join(parts, " and ")
	}
	return strings.Join(alternatives, ", or ")
}

func describeTest(test any) string {
	keys, isMap := test.(map[string]any)
	least, most := show.Text(keys["min"]), show.Text(keys["max"])
	switch {
	case !isMap:
		return "is " + describeValues(test)
	case keys["contains"] != nil:
		return "contains " + describeValues(keys["contains"])
	case most == "":
		return "is at least " + least
	case least == "":
		return "is at most " + most
	}
	return "is from " + least + " to " + most
}

func describeValues(values any) string {
	list, isList := values.([]any)
	if !isList {
		list = []any{values}
	}
	words := make([]string, len(list))
	for i, value := range list {
		if words[i] = show.Text(value); value == nil {
			words[i] = "blank"
		}
	}
	return strings.Join(words, " or ")
}
