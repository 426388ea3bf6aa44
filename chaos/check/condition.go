package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// criteria are the conditions of a rule, an SLA or an entry of triage.
type criteria struct {
	When   conditions `json:"when"`
	Unless conditions `json:"unless"`
}

// conditions hold if any one map does.
type conditions []map[string]any

func (c *conditions) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '[' {
		return json.UnmarshalDecode(dec, (*[]map[string]any)(c))
	}
	*c = make(conditions, 1)
	return json.UnmarshalDecode(dec, &(*c)[0])
}

func (c criteria) hold(it *item) bool {
	return (len(c.When) == 0 || c.When.hold(it)) && !c.Unless.hold(it)
}

func (c conditions) hold(it *item) bool {
	return slices.ContainsFunc(c, func(all map[string]any) bool {
		for key, test := range all {
			if !passes(it.subject(key), test) {
				return false
			}
		}
		return true
	})
}

// subject returns the values that a key of a condition reads. A blank has none.
func (it *item) subject(key string) []any {
	switch t := it.ticket; key {
	case "priority":
		return values(cmp.Or(t.Priority, "none"))
	case "title":
		return values(t.Title)
	case "group":
		return values(t.Group)
	case "status":
		return values(t.Status)
	case "instance":
		return values(float64(it.Instance))
	}
	return values(it.field(strings.TrimPrefix(key, "fields.")))
}

func values(value any) []any {
	if list, isList := value.([]any); isList || value == nil || value == "" {
		return list
	}
	return []any{value}
}

// passes knows min and max only of numbers.
func passes(subject []any, test any) bool {
	switch test := test.(type) {
	case nil:
		return len(subject) == 0
	case []any:
		return slices.ContainsFunc(test, func(one any) bool { return passes(subject, one) })
	case map[string]any:
		return slices.ContainsFunc(subject, func(value any) bool {
			if number, is := value.(float64); is {
				least, hasLeast := test["min"].(float64)
				most, hasMost := test["max"].(float64)
				return (!hasLeast || least <= number) && (!hasMost || number <= most)
			}
			return slices.ContainsFunc(values(test["contains"]), func(part any) bool { return strings.Contains(lower(value), lower(part)) })
		})
	case string:
		return slices.ContainsFunc(subject, func(value any) bool { return lower(value) == lower(test) })
	}
	return slices.Contains(subject, test)
}

func lower(value any) string {
	text, _ := value.(string)
	return strings.ToLower(text)
}
