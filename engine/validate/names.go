package validate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

func at(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

// unplaced drops a refusal's place. It passes nil through.
func unplaced(err error) error {
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		return &engine.Error{Code: refusal.Code, Message: refusal.Message}
	}
	return err
}

// Spelling returns the entry of known that name refers to.
func Spelling[T ~string](name T, known []T) (T, bool) {
	folded := engine.Fold(string(name))
	for _, candidate := range known {
		if candidate == name || engine.Fold(string(candidate)) == folded {
			return candidate, true
		}
	}
	return name, false
}

// OneOf returns the entry of known that name refers to, or refuses it.
func OneOf[T ~string](field, what string, name T, known []T) (T, error) {
	if found, ok := Spelling(name, known); ok {
		return found, nil
	}
	if name == "" {
		return "", invalid(field, "the %s is missing", what)
	}
	return "", engine.Unknown(field, what, string(name), func(yield func(string) bool) {
		_ = slices.ContainsFunc(known, func(entry T) bool { return !yield(string(entry)) })
	})
}

// resolveAll resolves each name of a list and drops repeats.
func resolveAll[T ~string](field string, names []T, resolve func(field string, name T) (T, error)) ([]T, error) {
	var resolved []T
	seen := make(map[string]bool, len(names))
	for i, name := range names {
		found, err := resolve("", name)
		if err != nil {
			return nil, engine.Within(at(field, i), err)
		}
		if folded := engine.Fold(string(found)); !seen[folded] {
			seen[folded] = true
			resolved = append(resolved, found)
		}
	}
	return resolved, nil
}

// among makes a resolver for resolveAll.
func among[T ~string](what string, known []T) func(string, T) (T, error) {
	return func(field string, name T) (T, error) { return OneOf(field, what, name, known) }
}

// NewName checks an id that is being defined, and trims it.
func NewName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	return name, ID(field, name, engine.MaxNameBytes)
}

// ID refuses an id that is blank, longer than the limit or not printable.
func ID(field, id string, limit int) error {
	switch {
	case strings.TrimSpace(id) == "":
		return invalid(field, "must not be blank")
	case len(id) > limit:
		return invalid(field, "is %d bytes long; the limit is %d", len(id), limit)
	}
	return Printable(field, id)
}

// Printable refuses text with a control character, or that is not UTF-8.
func Printable(field, text string) error {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return invalid(field, "%q must be printable UTF-8 text", show.Clip(text))
	}
	return nil
}
