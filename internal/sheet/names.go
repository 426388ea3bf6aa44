package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/parse"
)

// normalize returns text in lower case, with full-width letters and odd spaces made ordinary.
func normalize(text string) string { return engine.Fold(norm.NFKC.String(text)) }

// headingKey returns the form in which headings compare: only their letters and digits.
func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return r
		}
		return -1
	}, normalize(heading))
}

var gaps = regexp.MustCompile(`[\s_\p{Pd}]+`)

// looseKey returns the form in which "In Progress" is in-progress.
func looseKey(name string) string { return gaps.ReplaceAllString(normalize(name), "-") }

// names finds the workspace's own spelling of a name in a cell.
type names struct {
	found        *findings
	what         string
	all          []string
	exact, loose map[string]string
}

func (f *findings) names(what string, known []string) names {
	n := names{found: f, what: what, all: known, exact: map[string]string{}, loose: map[string]string{}}
	for _, name := range known {
		n.exact[engine.Fold(name)] = name
		n.alias(name, name)
	}
	return n
}

// alias lets other stand for name, unless it could stand for two.
func (n names) alias(other, name string) {
	key := looseKey(other)
	if earlier, taken := n.loose[key]; taken && engine.Fold(earlier) != engine.Fold(name) {
		name = ""
	}
	n.loose[key] = name
}

func (n names) find(text string) (string, bool) {
	name, ok := n.exact[engine.Fold(text)]
	if !ok {
		name = n.loose[looseKey(text)]
	}
	return name, name != ""
}

// one reads a known name.
func (n names) one(text string) (string, error) {
	if name, ok := n.find(text); ok {
		return name, nil
	}
	if _, shared := n.loose[looseKey(text)]; shared {
		return "", fmt.Errorf("%s fits more than one %s; use the id", quote(text), n.what)
	}
	if n.found.problems.full() { // a suggestion takes long among thousands of people, and this one would not be shown
		return "", fmt.Errorf("unknown %s", n.what)
	}
	return "", engine.Unknown("", n.what, text, slices.Values(n.all))
}

// any reads a name that need not be known.
func (n names) any(text string) (string, error) {
	if name, ok := n.find(text); ok {
		return name, nil
	}
	return strings.Join(strings.Fields(text), " "), nil
}

const (
	listSeparators = "\n;|,"
	maxListBytes   = 16 << 10
)

// list makes a reader of a cell with several names. A known name may itself hold a separator.
func (n names) list(read func(string) (string, error)) func(string) ([]string, error) {
	return func(text string) ([]string, error) {
		if len(text) > maxListBytes {
			return nil, fmt.Errorf("the list is %d bytes long; the limit is %d", len(text), maxListBytes)
		}
		var list []string
		for _, entry := range n.split(text, listSeparators) {
			name, err := read(entry)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(list, name) {
				list = append(list, name)
			}
		}
		return list, nil
	}
}

func (n names) split(text, separators string) []string {
	if text = cleanCell(text); text == "" {
		return nil
	}
	if _, known := n.exact[engine.Fold(text)]; known || separators == "" {
		return []string{text}
	}
	var entries []string
	for piece := range strings.SplitSeq(text, separators[:1]) {
		entries = append(entries, n.split(piece, separators[1:])...)
	}
	return entries
}

// joinList writes a list so that split reads it back.
func joinList(list []string) string {
	if slices.ContainsFunc(list, func(entry string) bool { return strings.ContainsAny(entry, listSeparators) }) {
		return strings.Join(list, "\n")
	}
	return strings.Join(list, ", ")
}

func parseBool(text string) (bool, error) {
	if value, ok := parse.Bool(normalize(text)); ok {
		return value, nil
	}
	return false, fmt.Errorf("%s is not yes, no, true or false", quote(text))
}
