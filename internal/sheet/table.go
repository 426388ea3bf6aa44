package sheet

import (
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// table is a grid under its header, with all that is found while it is read.
type table struct {
	*grid
	header line
	// columns gives the place of each column that the sheet has.
	columns map[string]int
	rows    []row

	dates   DateOrder
	decimal DecimalMark
	zone    *time.Location
	// sawDecimalComma is whether some number can only be read with one.
	sawDecimalComma bool

	findings
}

func newTable(g *grid, layout layout) (*table, error) {
	if len(g.lines) == 0 {
		return nil, refuse("the sheet is empty")
	}
	at, known := layout.findHeader(g.lines)
	if known == 0 {
		return nil, refuse("no header row has the column %q, which a %s sheet needs; the first row reads %s",
			layout.key, layout.kind, quote(strings.Join(g.lines[0].cells, ", ")))
	}
	t := &table{grid: g, header: g.lines[at], columns: map[string]int{}}
	t.readHeader(layout)
	if t.problems.List != nil {
		return nil, &t.problems
	}
	data := g.lines[at+1:]
	if len(data) == 0 {
		return nil, refuse("the sheet has no rows under its header")
	}
	t.readRows(data, layout)
	return t, nil
}

func (t *table) readHeader(layout layout) {
	header := row{t, t.header}
	var unknown []string
	for i, heading := range t.header.cells {
		name := layout.column(heading)
		if first, twice := t.columns[name]; twice {
			header.fail("", "%s and %s are the same column; keep one", quote(t.header.cells[first]), quote(heading))
		} else if name != "" {
			t.columns[name] = i
		} else if heading != "" {
			unknown = append(unknown, heading)
		}
	}
	for _, heading := range unknown {
		if meant := layout.mistyped(heading, t.columns); meant != "" {
			header.fail("", "unknown column %s; did you mean %q? If not, rename or remove it", quote(heading), meant)
		} else if garbled(heading) {
			header.fail("", "the heading %s is not UTF-8 text; %s", quote(heading), encodingAdvice)
		} else {
			t.note("The column %s was left out: a %s sheet has no such column.", quote(heading), layout.kind)
		}
	}
}

func (t *table) readRows(data []line, layout layout) {
	// In a CSV file, a row that is longer than the header and the other rows has had its cells shifted.
	width := len(slices.MinFunc(data, func(a, b line) int { return len(a.cells) - len(b.cells) }).cells)
	width = max(width, len(t.header.cells))

	for i, l := range data {
		r := row{t, l}
		unnamed := r.unnamedValue()
		switch key := l.cell(t.columns[layout.key]); {
		case slices.Equal(l.cells, t.header.cells):
			continue
		case t.separator != 0 && (len(l.cells) > width || unnamed >= len(t.header.cells)):
			r.fail("", "it has %d cells, and the header has %d; put quotes around a cell that holds %q", len(l.cells), len(t.header.cells), t.separator)
		case t.separator != 0 && len(l.cells) == 1 && len(t.columns) > 1:
			r.fail("", "%s has no %q in it, so it is not a row of the table; complete or remove it", quote(l.cells[0]), t.separator)
		case i == len(data)-1 && slices.Contains([]string{"total", "totals", "grandtotal"}, headingKey(key)):
			r.fail(layout.key, "%s looks like a row of totals; remove it", quote(key))
		default:
			t.rows = append(t.rows, r)
		}
		if letter, err := excelize.ColumnNumberToName(unnamed + 1); err == nil {
			t.note("Column %s was left out: it has no heading.", letter)
		}
	}
}

// unnamedValue returns the last column without a heading in which the row has a value, or -1.
func (r row) unnamedValue() int {
	for i, cell := range slices.Backward(r.cells) {
		if cell != "" && r.header.cell(i) == "" {
			return i
		}
	}
	return -1
}

func (t *table) has(column string) bool {
	_, ok := t.columns[column]
	return ok
}

// fields returns the fields that have a column, from left to right.
func (t *table) fields() []string {
	var fields []string
	for name := range t.columns {
		if field, ok := strings.CutPrefix(name, fieldPrefix); ok {
			fields = append(fields, field)
		}
	}
	slices.SortFunc(fields, func(a, b string) int { return t.columns[fieldPrefix+a] - t.columns[fieldPrefix+b] })
	return fields
}

// values returns the cells of some columns.
func (t *table) values(columns ...string) []string {
	var values []string
	for _, column := range columns {
		if at, ok := t.columns[column]; ok {
			for _, r := range t.rows {
				values = append(values, r.cell(at))
			}
		}
	}
	return values
}

// headingOf returns the sheet's own heading for a column, or for a place such as skills.genre[1].
func (t *table) headingOf(place string) string {
	place, _, _ = strings.Cut(place, "[")
	if strings.HasPrefix(place, "caps.") {
		place = "caps"
	}
	if skill, ok := strings.CutPrefix(place, "skills."); ok {
		place = fieldPrefix + skill
	}
	if at, ok := t.columns[place]; ok {
		return t.header.cells[at]
	}
	return strings.TrimPrefix(place, fieldPrefix)
}
