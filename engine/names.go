package engine

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/allot/allot/engine/internal/show"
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

// Nearest returns the known name that is the fewest edits from name, or "" if none is near enough to be a typo. A
// name is near if one is a prefix of the other, or if the edits are within a third of its length.
func Nearest(name string, known iter.Seq[string]) string {
	name = Fold(show.Clip(name))
	best, fewest := "", 0
	for candidate := range known {
		folded := Fold(candidate)
		edits := levenshtein.ComputeDistance(name, folded)
		near := edits <= (utf8.RuneCountInString(name)+2)/3 ||
			min(len(name), len(folded)) >= 3 && (strings.HasPrefix(folded, name) || strings.HasPrefix(name, folded))
		if near && (best == "" || edits < fewest || edits == fewest && candidate < best) {
			best, fewest = candidate, edits
		}
	}
	return best
}

// Unknown refuses a name that is not among the known ones. It suggests the nearest or, if none is
// near, lists them when they are few.
func Unknown(field, what, name string, known iter.Seq[string]) error {
	const fewNames = 10
	var few []string
	for candidate := range known {
		if few = append(few, candidate); len(few) > fewNames {
			break
		}
	}
	hint := ""
	switch nearest := Nearest(name, known); {
	case nearest != "":
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	case len(few) == 0:
		hint = "; none is defined"
	case len(few) <= fewNames && what != "person":
		hint = "; choose from " + strings.Join(slices.Compact(slices.Sorted(slices.Values(few))), ", ")
	}
	return invalid(field, "unknown %s %q%s", what, show.Clip(name), hint)
}

// CheckText refuses free text that cannot be stored.
func CheckText(field, text string) error {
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

// FoldStage returns the form in which a stage and its key are stored.
func FoldStage(stage string) string {
	if name, key, keyed := strings.Cut(stage, ":"); keyed {
		return Fold(name) + ":" + Fold(key)
	}
	return Fold(stage)
}
