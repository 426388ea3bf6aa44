package scheduler

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
	"github.com/allot/allot/engine/validate"
)

// criteria are a when and an unless, made ready for the items of one type. Nil criteria always hold.
type criteria struct{ when, unless []condition }

// condition holds if all its tests do.
type condition []test

// test is one key of a condition.
type test struct {
	stored engine.Fields // the key and its value, for explaining
	field  *engine.Field
	value  func(*item) any

	blank    bool
	names    map[string]bool // the folded values, for a field whose values are text
	values   []any           // for any other field
	min, max any
	contains []string // folded
}

// conditionFields returns the fields of a type that conditions read, the title included.
func conditionFields(t *validate.Type, lists ...engine.Conditions) (ids []string) {
	for _, condition := range slices.Concat(lists...) {
		for _, key := range slices.Sorted(maps.Keys(condition)) {
			if field, builtin := t.Subject(key); field != nil && !builtin {
				ids = append(ids, field.ID)
			} else if builtin && field.ID == engine.KeyTitle {
				ids = append(ids, titleField.ID)
			}
		}
	}
	return ids
}

// criteria takes checked conditions, and adds the fields that they read to the set.
func (s *fieldSet) criteria(when, unless engine.Conditions) *criteria {
	if len(when)+len(unless) == 0 {
		return nil
	}
	for _, id := range conditionFields(s.of, when, unless) {
		s.use(id)
	}
	compile := func(stored engine.Conditions) []condition {
		all := make([]condition, len(stored))
		for i, keys := range stored {
			for _, key := range slices.Sorted(maps.Keys(keys)) {
				all[i] = append(all[i], s.test(key, keys[key]))
			}
		}
		return all
	}
	return &criteria{when: compile(when), unless: compile(unless)}
}

func (s *fieldSet) test(key string, stored any) test {
	t := test{stored: engine.Fields{key: stored}, names: map[string]bool{}}
	t.field, t.value = s.reader(key)
	// A value that only another of a rule's types takes matches nothing here.
	used := func(value any) any {
		_, used, _ := validate.Value(t.field, value)
		return used
	}
	keys, isMap := stored.(map[string]any)
	switch {
	case !isMap:
		for _, value := range asList(stored) {
			switch {
			case value == nil && key == engine.KeyPriority:
				t.names[string(ranked[0])] = true
			case value == nil:
				t.blank = true
			case t.ofText():
				t.names[caseless(engine.Fold(show.Text(value)))] = true
			default:
				t.values = append(t.values, used(value))
			}
		}
	case keys["contains"] != nil:
		for _, text := range asList(keys["contains"]) {
			t.contains = append(t.contains, caseless(norm.NFC.String(show.Text(text))))
		}
	case (keys["min"] == nil || validate.Accepts(t.field, keys["min"])) && (keys["max"] == nil || validate.Accepts(t.field, keys["max"])):
		t.min, t.max = used(keys["min"]), used(keys["max"])
	}
	return t
}

// caseless also makes equal what lower case alone does not, such as ΟΔΟΣ and οδος.
func caseless(text string) string {
	text = strings.ToLower(text)
	if utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return cases.Fold().String(text)
}

func asList(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}

// reader returns the field that a key names, and how to read it off an item.
func (s *fieldSet) reader(key string) (*engine.Field, func(*item) any) {
	field, builtin := s.of.Subject(key)
	switch {
	case field == nil:
		return titleField, func(*item) any { return nil }
	case key == engine.KeyPriority:
		return field, func(it *item) any { return string(it.ticket.Priority.priority()) }
	case key == engine.KeyStatus:
		return field, func(it *item) any { return it.ticket.Status }
	case key == engine.KeyInstance:
		return field, func(it *item) any { return float64(it.instance) }
	case key == engine.KeyGroup:
		return field, func(it *item) any {
			if it.ticket.Group == "" {
				return nil
			}
			return it.ticket.Group
		}
	case builtin:
		field = titleField
	}
	slot := s.slots[engine.Fold(field.ID)]
	return field, func(it *item) any { return it.valueAt(slot) }
}

func (t *test) ofText() bool {
	return t.field.Kind == engine.FieldText || t.field.Kind.IsList() || t.field.Kind.HasOptions()
}

func (t *test) holds(it *item) bool {
	switch value := t.value(it); {
	case value == nil:
		return t.blank
	case t.min != nil || t.max != nil:
		return sortable(t.field, value) &&
			(t.min == nil || validate.Compare(t.field, t.min, value) <= 0) && (t.max == nil || validate.Compare(t.field, value, t.max) <= 0)
	case !t.ofText():
		return slices.ContainsFunc(t.values, func(wanted any) bool { return validate.Compare(t.field, wanted, value) == 0 })
	default:
		return slices.ContainsFunc(validate.ValueNames(value), func(name string) bool {
			name = caseless(engine.Fold(name))
			return t.names[name] || slices.ContainsFunc(t.contains, func(part string) bool { return strings.Contains(name, part) })
		})
	}
}

// failed returns the first test that does not hold, or nil.
func (c condition) failed(it *item) *test {
	for i := range c {
		if !c[i].holds(it) {
			return &c[i]
		}
	}
	return nil
}

// firstMet returns the index of the first condition that holds, or -1.
func firstMet(conditions []condition, it *item) int {
	return slices.IndexFunc(conditions, func(c condition) bool { return c.failed(it) == nil })
}

func (c *criteria) hold(it *item) bool {
	return c == nil || (len(c.when) == 0 || firstMet(c.when, it) >= 0) && firstMet(c.unless, it) < 0
}

// whyNot names the condition by which criteria do not hold.
func (c *criteria) whyNot(it *item) string {
	if i := firstMet(c.unless, it); i >= 0 {
		met := engine.Fields{}
		for _, t := range c.unless[i] {
			maps.Copy(met, t.stored)
		}
		return "not when " + show.Clip(engine.Conditions{met}.String())
	}
	var unmet engine.Conditions
	for _, alternative := range c.when {
		unmet = append(unmet, alternative.failed(it).stored)
	}
	return "only when " + show.Clip(unmet.String())
}
