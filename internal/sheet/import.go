// Package sheet reads people, rosters and tickets from CSV and xlsx files as people save them, and
// writes the same sheets.
//
// An import becomes one engine command, which makes it all or nothing. A blank cell leaves the
// stored value and a dash clears it, so a sheet that is imported twice changes nothing the second time.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

// Kind says what a sheet holds.
type Kind string

// The kinds of sheet.
const (
	People  Kind = "people"
	Roster  Kind = "roster"
	Tickets Kind = "tickets"
)

// Kinds lists every kind of sheet.
var Kinds = []Kind{People, Roster, Tickets}

var layouts = map[Kind]func(engine.Workspace) layout{People: peopleLayout, Roster: rosterLayout, Tickets: ticketLayout}

// Options settles what a file cannot say for itself. All may be left out.
type Options struct {
	// Dates says how 03/04/2027 is read.
	Dates DateOrder
	// Decimal says how 1,234 and 1.234 are read.
	Decimal DecimalMark
	// Zone is the time zone of timestamps that name none. UTC unless set.
	Zone string
	// Encoding is that of a CSV file without a byte-order mark. UTF-8 unless set.
	Encoding string
	// Sheet is the tab of a workbook in which several have the right columns.
	Sheet string
}

// Import is a sheet that has been read.
type Import struct {
	// Command is an engine.Apply for people and rosters, and an engine.Put for tickets.
	Command engine.Command
	// Rows counts the rows of data.
	Rows int
	// Notes says what was left out or assumed.
	Notes []string

	// rows holds the first row of each person or ticket of the command.
	rows  []int
	table *table
}

// Read reads a CSV or xlsx file against a workspace as it stands, people included.
// Bad cells are refused together as [*Problems], and anything else as an [*engine.Error].
func Read(kind Kind, file io.Reader, workspace engine.Workspace, options Options) (*Import, error) {
	layoutOf, ok := layouts[kind]
	if !ok {
		return nil, refuse("a sheet holds people, roster or tickets, not %q", kind)
	}
	layout := layoutOf(workspace)
	zone, err := options.check()
	if err != nil {
		return nil, err
	}
	t, err := open(file, layout, options)
	if err != nil {
		return nil, err
	}
	t.dates, t.decimal, t.zone = options.Dates, options.Decimal, zone

	command, rows := layout.read(t, workspace)
	if t.problems.List != nil {
		slices.SortStableFunc(t.problems.List, func(a, b Problem) int { return a.Row - b.Row })
		return nil, &t.problems
	}
	return &Import{Command: command, Rows: len(t.rows), Notes: t.notes, rows: rows, table: t}, nil
}

// check returns the zone, or nil if none is set.
func (o Options) check() (*time.Location, error) {
	switch {
	case o.Dates != "" && o.Dates != DayFirst && o.Dates != MonthFirst:
		return nil, refuse("the date order is %s or %s, not %q", DayFirst, MonthFirst, o.Dates)
	case o.Decimal != "" && o.Decimal != DecimalPoint && o.Decimal != DecimalComma:
		return nil, refuse("the decimal mark is %s or %s, not %q", DecimalPoint, DecimalComma, o.Decimal)
	case o.Zone == "":
		return nil, nil
	}
	return roster.Zone(o.Zone)
}

func open(file io.Reader, layout layout, options Options) (*table, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the sheet: %w", err)
	case len(data) > MaxBytes:
		return nil, tooLarge("the file is larger than the limit of %d MiB", MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, refuse("this is an old .xls workbook, or one with a password; save it as .xlsx or CSV without one")
	}
	read := readCSV
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		read = readXLSX
	}
	g, err := read(data, layout, options)
	if err != nil {
		return nil, err
	}
	return newTable(g, layout)
}

// place matches the place of an engine's refusal, such as people[3].skills.genre[0].
var place = regexp.MustCompile(`^(?:people|tickets)\[(\d+)\]\.?(.*)$`)

// Locate turns the refusal of the import's command into [*Problems] that name its row and column.
// It passes any other error through.
func (imp *Import) Locate(err error) error {
	refusal, ok := errors.AsType[*engine.Error](err)
	if !ok {
		return err
	}
	match := place.FindStringSubmatch(refusal.Field)
	if match == nil {
		return err
	}
	index, _ := strconv.Atoi(match[1]) // one that overflows is out of range below
	if index >= len(imp.rows) {
		return err
	}
	return imp.LocateAll([]engine.Refusal{{Index: index, Field: match[2], Message: refusal.Message}})
}

// LocateAll does the same for the refusals of a ticket import's command run with Partial. A dry run
// of that names every bad row, where the command itself stops at the first.
func (imp *Import) LocateAll(refusals []engine.Refusal) error {
	var problems Problems
	for _, refusal := range refusals {
		field := refusal.Field
		if match := place.FindStringSubmatch(field); match != nil {
			field = match[2]
		}
		problems.add(Problem{Row: imp.rows[refusal.Index], Column: imp.table.headingOf(field), Message: refusal.Message})
	}
	return &problems
}
