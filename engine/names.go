package engine

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which ids compare: lower case, with accents composed and without
// surrounding spaces. Ticket ids are the exception, and compare exactly.
func Fold(name string) string {
	for i := range len(name) {
		if c := name[i]; c <= ' ' || c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			return norm.NFC.String(strings.ToLower(strings.TrimSpace(name)))
		}
	}
	return name
}

// Nearest returns the known name that is the fewest edits from name, or "" if none is known.
func Nearest(name string, known iter.Seq[string]) string {
	name = Fold(clip(name))
	best, fewest := "", 0
	for candidate := range known {
		edits := levenshtein.ComputeDistance(name, Fold(candidate))
		if best == "" || edits < fewest || edits == fewest && candidate < best {
			best, fewest = candidate, edits
		}
	}
	return best
}

// clip shortens text that is quoted in a message.
func clip(text string) string {
	if len(text) <= MaxIDBytes {
		return text
	}
	return strings.ToValidUTF8(text[:MaxIDBytes], "") + "…"
}

func unknown(field, what, name string, known iter.Seq[string]) error {
	if nearest := Nearest(name, known); nearest != "" {
		return invalid(field, "unknown %s %q; did you mean %q?", what, clip(name), nearest)
	}
	return invalid(field, "unknown %s %q; none is defined", what, clip(name))
}

// spelling returns the entry of known that name refers to.
func spelling[T ~string](name T, known []T) (T, bool) {
	folded := Fold(string(name))
	for _, candidate := range known {
		if candidate == name || Fold(string(candidate)) == folded {
			return candidate, true
		}
	}
	return name, false
}

// oneOf returns the entry of known that name refers to, or refuses it.
func oneOf[T ~string](field, what string, name T, known []T) (T, error) {
	if found, ok := spelling(name, known); ok {
		return found, nil
	}
	if name == "" {
		return "", invalid(field, "the %s is missing", what)
	}
	return "", unknown(field, what, string(name), func(yield func(string) bool) {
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
			return nil, within(at(field, i), err)
		}
		if folded := Fold(string(found)); !seen[folded] {
			seen[folded] = true
			resolved = append(resolved, found)
		}
	}
	return resolved, nil
}

// among makes a resolver for resolveAll.
func among[T ~string](what string, known []T) func(string, T) (T, error) {
	return func(field string, name T) (T, error) { return oneOf(field, what, name, known) }
}

// newName checks an id that is being defined, and trims it.
func newName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	return name, checkID(field, name, MaxNameBytes)
}

func checkID(field, id string, limit int) error {
	switch {
	case strings.TrimSpace(id) == "":
		return invalid(field, "must not be blank")
	case len(id) > limit:
		return invalid(field, "is %d bytes long; the limit is %d", len(id), limit)
	case !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl):
		return invalid(field, "%q must be printable text", id)
	}
	return nil
}

// checkText refuses free text that cannot be stored.
func checkText(field, text string) error {
	switch {
	case len(text) > MaxTicketBytes:
		return Errorf(TooLarge, field, "is %d bytes long; the limit is 64 KiB", len(text))
	case strings.ContainsRune(text, 0):
		return invalid(field, "must not contain a NUL character")
	case !utf8.ValidString(text):
		return invalid(field, "must be UTF-8 text")
	}
	return nil
}

// tidy makes a note out of text that cannot be refused, such as another system's error message.
func tidy(text string) string {
	const limit = 2000
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
}
