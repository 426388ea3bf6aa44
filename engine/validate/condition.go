package validate

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// The most alternatives in one when or unless, and the most values in one test. Each is tried on every change of an item.
const maxAlternatives, maxValues = 100, 1000

// builtinFields gives each key of a condition that is not a field the kind of field that it behaves as.
var builtinFields = map[string]*engine.Field{
	engine.KeyPriority: {ID: engine.KeyPriority, Kind: engine.FieldDropdown, Options: []string{"none", "low", "medium", "high", "urgent"}},
	engine.KeyTitle:    {ID: engine.KeyTitle, Kind: engine.FieldText},
	engine.KeyGroup:    {ID: engine.KeyGroup, Kind: engine.FieldText},
	engine.KeyStatus:   {ID: engine.KeyStatus, Kind: engine.FieldText},
	engine.KeyInstance: {ID: engine.KeyInstance, Kind: engine.FieldNumber},
}

// Subject returns what the key of a condition reads on a ticket of the type, or nil if the type has no such field.
func (t *Type) Subject(key string) (field *engine.Field, builtin bool) {
	if field := builtinFields[engine.Fold(key)]; field != nil {
		return field, true
	}
	if id, prefixed := strings.CutPrefix(engine.Fold(key), engine.FieldPrefix); prefixed && t.Field(id) != nil {
		return t.Field(id), false
	}
	return t.Field(key), false
}

// ConditionKey returns the key by which a condition names a field.
func ConditionKey(id string) string {
	if builtinFields[engine.Fold(id)] != nil || strings.HasPrefix(engine.Fold(id), engine.FieldPrefix) {
		return engine.FieldPrefix + id
	}
	return id
}

// checkConditions gives when and unless their stored form, which is what reading their JSON gives back.
func (c *checker) checkConditions(when, unless *engine.Conditions, ofStage bool) {
	if c.err == nil {
		*when, c.err = c.conditions("when", *when, ofStage)
	}
	if c.err == nil {
		*unless, c.err = c.conditions("unless", *unless, ofStage)
	}
	c.refuseIf(len(*when) > 0 && !slices.ContainsFunc(*when, func(wanted engine.Fields) bool { return !ruledOut(wanted, *unless) }),
		"unless", "rules out all that when asks for")
}

// ruledOut reports whether some alternative of unless only repeats tests of the condition.
func ruledOut(condition engine.Fields, unless engine.Conditions) bool {
	return slices.ContainsFunc(unless, func(barred engine.Fields) bool {
		for key, test := range barred {
			if wanted, has := condition[key]; !has || !sameValue(wanted, test) {
				return false
			}
		}
		return true
	})
}

func (c *checker) conditions(place string, given engine.Conditions, ofStage bool) (checked engine.Conditions, err error) {
	if len(given) > maxAlternatives {
		return nil, engine.Errorf(engine.TooLarge, place, "has %d alternatives; the limit is %d", len(given), maxAlternatives)
	}
	for i, condition := range given {
		here := place
		if len(given) > 1 {
			here = at(place, i)
		}
		if len(condition) == 0 && len(given) > 1 {
			return nil, invalid(here, "is empty; give it a key, or remove it")
		}
		stored := engine.Fields{}
		for _, typed := range slices.Sorted(maps.Keys(condition)) {
			key, test, err := c.condition(typed, condition[typed], ofStage)
			if _, twice := stored[key]; twice && err == nil {
				err = invalid("", "is given twice")
			}
			if err != nil {
				return nil, engine.Within(here+"."+show.Clip(typed), err)
			}
			stored[key] = test
		}
		if len(stored) > 0 {
			checked = append(checked, stored)
		}
	}
	return checked, nil
}

// condition checks one key. Where several types have the field, their options count together.
func (c *checker) condition(typed string, test any, ofStage bool) (key string, stored any, err error) {
	var subject *engine.Field
	known := slices.Clone(engine.ConditionKeys)
	for _, t := range c.covered {
		switch field, builtin := t.Subject(typed); {
		case field == nil:
			for _, other := range t.Fields {
				known = append(known, ConditionKey(other.ID))
			}
		case builtin:
			subject, key = field, field.ID
		case subject == nil:
			subject, key = new(*field), ConditionKey(field.ID)
		case subject.Kind != field.Kind:
			return "", nil, invalid("", "is a %s field in one of the types and a %s field in another", subject.Kind, field.Kind)
		default:
			subject.Options = slices.Concat(subject.Options, field.Options)
		}
	}
	switch {
	case subject == nil:
		return "", nil, engine.Unknown("", "field", typed, slices.Values(known))
	case key == engine.KeyInstance && !ofStage:
		return "", nil, invalid("", "only a stage has instances, and this is about tickets")
	}
	stored, err = c.test(key, subject, asJSON(test))
	return key, stored, err
}

// asJSON returns a value that a Go caller gave as reading its JSON would.
func asJSON(value any) (read any) {
	decoder := json.NewDecoder(strings.NewReader(show.JSON(value)))
	decoder.UseNumber()
	_ = decoder.Decode(&read) // what has no JSON is blank
	return read
}

func (c *checker) test(key string, field *engine.Field, test any) (any, error) {
	keys, isMap := test.(map[string]any)
	if !isMap {
		return oneOrMany(test, func(value any) (any, error) { return c.conditionValue(key, field, value) })
	}
	for name := range keys {
		if name != "min" && name != "max" && name != "contains" {
			return nil, engine.Unknown(show.Clip(name), "key", name, slices.Values([]string{"min", "max", "contains"}))
		}
	}
	switch texts, ranged := keys["contains"], keys["min"] != nil || keys["max"] != nil; {
	case texts == nil && !ranged:
		return nil, invalid("", "needs min, max or contains")
	case texts == nil:
		return checkRange(field, keys)
	case ranged:
		return nil, invalid("contains", "does not go with min or max")
	case field.Kind != engine.FieldText && !field.Kind.IsList() && !field.Kind.HasOptions():
		return nil, invalid("contains", "is for text, and this is a %s", field.Kind)
	}
	texts, err := oneOrMany(keys["contains"], func(value any) (any, error) {
		if text, _ := scalarText(value); strings.TrimSpace(text) != "" {
			return text, engine.CheckText("", text)
		}
		return nil, invalid("", "must be some text, not %s", show.Clip(show.JSON(value)))
	})
	return map[string]any{"contains": texts}, engine.Within("contains", err)
}

// oneOrMany checks a value, or each value of a list.
func oneOrMany(given any, check func(any) (any, error)) (any, error) {
	switch list, isList := given.([]any); {
	case !isList:
		return check(given)
	case len(list) == 0:
		return nil, invalid("", "is an empty list, which nothing would match; use null for a blank")
	case len(list) > maxValues:
		return nil, engine.Errorf(engine.TooLarge, "", "has %d values; the limit is %d", len(list), maxValues)
	default:
		return checkEach("", list, check)
	}
}

func (c *checker) conditionValue(key string, field *engine.Field, value any) (any, error) {
	text, scalar := scalarText(value)
	switch text = strings.TrimSpace(text); {
	case value != nil && !scalar:
		return nil, invalid("", "must be one value, not %s", show.Clip(show.JSON(value)))
	case text == "":
		return nil, nil
	case key == engine.KeyGroup:
		return c.Group("", text)
	case key == engine.KeyStatus:
		return c.status()("", text)
	case field.Kind.HasOptions():
		return OneOf("", map[bool]string{true: "priority", false: "option"}[key == engine.KeyPriority], text, field.Options)
	case field.Kind == engine.FieldText || field.Kind == engine.FieldTags:
		return text, engine.CheckText("", text)
	}
	stored, _, err := Value(field, value)
	return stored, err
}

func checkRange(field *engine.Field, keys map[string]any) (any, error) {
	if field.Kind == engine.FieldText || field.Kind.IsList() {
		return nil, invalid("", "min and max are for what has an order, and not for text or lists; name the values, or use contains")
	}
	stored, used := map[string]any{}, map[string]any{}
	for _, end := range []string{"min", "max"} {
		value, compared, err := Value(field, keys[end])
		if err != nil {
			return nil, engine.Within(end, err)
		} else if value != nil {
			stored[end], used[end] = value, compared
		}
	}
	switch {
	case len(stored) == 0:
		return nil, invalid("", "needs min, max or contains")
	case len(stored) == 2 && Compare(field, used["min"], used["max"]) > 0:
		return nil, invalid("min", "%s is above max, which is %s", show.Text(stored["min"]), show.Text(stored["max"]))
	}
	return stored, nil
}

// Compare orders two single values of a field, which are in the form that rules use and not blank.
func Compare(field *engine.Field, a, b any) int {
	switch a := a.(type) {
	case int64:
		return cmp.Compare(a, b.(int64))
	case bool:
		return strings.Compare(strconv.FormatBool(a), strconv.FormatBool(b.(bool))) // false before true
	case string:
		if field.Kind.HasOptions() {
			return cmp.Compare(slices.Index(field.Options, a), slices.Index(field.Options, b.(string)))
		}
		return strings.Compare(a, b.(string))
	}
	x, y := longNumber(a), longNumber(b)
	return cmp.Or(cmp.Compare(x.Nearest, y.Nearest), cmp.Compare(x.Rest, y.Rest))
}

func longNumber(value any) LongNumber {
	if number, short := value.(float64); short {
		return LongNumber{Nearest: number}
	}
	return value.(LongNumber)
}
