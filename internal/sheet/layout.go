package sheet

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/allot/allot/engine"
)

// headerDepth is how many rows of titles and export details may stand above the header.
const headerDepth = 30

// fieldPrefix marks the column of a ticket's field or a person's skill. In a heading it is only
// needed when the field is undeclared, or has the name of another column.
const fieldPrefix = "fields."

// layout is the columns of one kind of sheet.
type layout struct {
	kind Kind
	// key is the column that every sheet needs.
	key string
	// columns gives the column for each squashed heading.
	columns map[string]string
	// anyField lets fields.x stand for a field that no type declares.
	anyField bool
	// read makes the command, and returns the first row of each of its people or tickets.
	read func(*table, engine.Workspace) (engine.Command, []int)
}

// columnsOf indexes the sheet's own columns, then fields, then other names for its own columns.
// The first to claim a heading keeps it.
func columnsOf(own, fields []string, aliases map[string]string) map[string]string {
	columns := maps.Clone(aliases)
	for _, field := range fields {
		columns[headingKey(field)] = fieldPrefix + field
		columns[headingKey(fieldPrefix+field)] = fieldPrefix + field
	}
	for _, name := range own {
		columns[headingKey(name)] = name
	}
	return columns
}

// column returns the column that a heading stands for, or "".
func (l layout) column(heading string) string {
	if len(heading) > 2*engine.MaxNameBytes {
		return ""
	}
	if name := l.columns[headingKey(heading)]; name != "" {
		return name
	}
	if l.anyField && len(heading) > len(fieldPrefix) && strings.EqualFold(heading[:len(fieldPrefix)], fieldPrefix) {
		return fieldPrefix + heading[len(fieldPrefix):]
	}
	// A remark such as "Email (work)".
	if name, _, remark := strings.Cut(heading, "("); remark {
		return l.columns[headingKey(name)]
	}
	return ""
}

// heading is the shortest heading that stands for a column.
func (l layout) heading(column string) string {
	if short := strings.TrimPrefix(column, fieldPrefix); l.column(short) == column {
		return short
	}
	return column
}

// findHeader returns the line with the key and the most known columns, and how many it has.
func (l layout) findHeader(lines []line) (index, known int) {
	for i, candidate := range lines[:min(len(lines), headerDepth)] {
		found := map[string]bool{}
		for _, heading := range candidate.cells {
			found[l.column(heading)] = true
		}
		delete(found, "")
		if found[l.key] && len(found) > known {
			index, known = i, len(found)
		}
	}
	return index, known
}

// mistyped returns the column, among those not taken, of which a heading is a likely misspelling.
func (l layout) mistyped(heading string, taken map[string]int) string {
	heading = headingKey(heading)
	for _, known := range slices.Sorted(maps.Keys(l.columns)) {
		_, present := taken[l.columns[known]]
		if !present && len(known) > 3 && len(heading) <= len(known)+2 && near(heading, known) {
			return l.heading(l.columns[known])
		}
	}
	return ""
}

// near allows one edit, or two in a long word or where letters have only changed places.
func near(a, b string) bool {
	edits := levenshtein.ComputeDistance(a, b)
	sameLetters := slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
	return edits == 1 || edits == 2 && (sameLetters || len(b) > 9)
}
