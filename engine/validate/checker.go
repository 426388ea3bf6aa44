package validate

import (
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// checker turns a rule, an SLA or an entry of triage into its stored form. It keeps the first refusal, after which
// it does nothing.
type checker struct {
	*Proposal
	covered []*Type // the types that the entry is about
	err     error
}

// refuseIf refuses the entry if the condition holds.
func (c *checker) refuseIf(condition bool, field, format string, args ...any) {
	if condition && c.err == nil {
		c.err = invalid(field, format, args...)
	}
}

// resolveKey gives a name its stored spelling, unless it is blank.
func resolveKey[T ~string](c *checker, field string, name *T, resolve func(string, T) (T, error)) {
	if *name = T(strings.TrimSpace(string(*name))); c.err == nil && *name != "" {
		*name, c.err = resolve(field, *name)
	}
}

func resolveList[T ~string](c *checker, field string, names *[]T, resolve func(string, T) (T, error)) {
	if c.err == nil {
		*names, c.err = resolveAll(field, *names, resolve)
	}
}

// ofTypes makes a resolver of the names that any of the covered types lists.
func (c *checker) ofTypes(what string, list func(*Type) []string) func(string, string) (string, error) {
	var known []string
	for _, t := range c.covered {
		known = append(known, list(t)...)
	}
	return among(what, known)
}

func (c *checker) stage() func(string, string) (string, error) {
	return c.ofTypes("stage", func(t *Type) []string { return t.Stages })
}

// field resolves a field of any of the covered types, or one of the given words.
func (c *checker) field(words ...string) func(string, string) (string, error) {
	return c.ofTypes("field", func(t *Type) []string {
		ids := slices.Clone(words)
		for _, field := range t.Fields {
			ids = append(ids, field.ID)
		}
		return ids
	})
}

func (c *checker) status() func(string, string) (string, error) {
	return c.ofTypes("status", func(t *Type) []string { return t.Statuses })
}

// cover resolves a type, and adds it to those that are covered.
func (c *checker) cover(field, name string) (string, error) {
	t, err := c.Type(field, name)
	if err != nil {
		return "", err
	}
	c.covered = append(c.covered, t)
	return t.ID, nil
}

// checkOverlap refuses conditions that leave none of the groups or statuses that the entry lists.
func (c *checker) checkOverlap(when, unless engine.Conditions, key string, listed []string) {
	// names reports whether a condition asks for certain values of the key, and whether this is one of them.
	names := func(condition engine.Fields, value string) (asks, named bool) {
		test, has := condition[key]
		if _, isMap := test.(map[string]any); !has || isMap {
			return false, false
		}
		list, _ := test.([]any)
		return true, test == value || slices.Contains(list, any(value))
	}
	wanted := slices.DeleteFunc(slices.Clone(listed), func(value string) bool {
		return len(when) > 0 && !slices.ContainsFunc(when, func(condition engine.Fields) bool {
			asks, named := names(condition, value)
			return named || !asks
		})
	})
	c.refuseIf(len(listed) > 0 && len(wanted) == 0, "when", "asks for a %s other than %s, so it would never hold", key, strings.Join(listed, " or "))
	left := slices.DeleteFunc(wanted, func(value string) bool {
		return slices.ContainsFunc(unless, func(condition engine.Fields) bool {
			_, named := names(condition, value)
			return named && len(condition) == 1
		})
	})
	c.refuseIf(len(listed) > 0 && len(left) == 0, "unless", "rules out every %s that is left, so nothing would be covered", key)
}
