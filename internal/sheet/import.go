// Package sheet reads people, rosters, tickets and holidays from CSV and xlsx files as people save them, and
// writes the first three. It reads rosters and holidays from iCalendar files too.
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
	"github.com/allot/allot/internal/icalendar"
)

// Kind says what a sheet holds.
type Kind string

// The kinds of sheet.
const (
	People   Kind = "people"
	Roster   Kind = "roster"
	Tickets  Kind = "tickets"
	Holidays Kind = "holidays"
)

// Kinds lists the kinds of sheet that are both read and written.
var Kinds = []Kind{People, Roster, Tickets}

var layouts = map[Kind]func(engine.Workspace) layout{People: peopleLayout, Roster: rosterLayout, Tickets: ticketLayout, Holidays: holidayLayout}

// Options settles what a file cannot say for itself. All may be left out, except Calendar for holidays.
type Options struct {
	// Dates says how 03/04/2027 is read.
	Dates DateOrder
	// Decimal says how 1,234 and 1.234 are read.
	Decimal DecimalMark
	// Zone is the time zone of timestamps that name none, UTC unless set. For an event that names none
	// it is the person's own unless set, and it also stands in for one that is not known.
	Zone string
	// Encoding is that of a CSV file without a byte-order mark. UTF-8 unless set.
	Encoding string
	// Sheet is the tab of a workbook in which several have the right columns.
	Sheet string
	// Calendar is the one to which holidays are added.
	Calendar string

	// Person is whose all the events of an iCalendar file are, and As what they all are.
	Person string
	As     EventKind
	// Skip leaves out the events whose summary has one of these texts.
	Skip []string
	// Years is for how many years after that of Now a repeating event is written out.
	Years int
	Now   time.Time
}

// Import is a sheet that has been read.
type Import struct {
	// Command is an engine.Apply for people, rosters and holidays, and an engine.Put for tickets.
	Command engine.Command
	// Rows counts the rows of data or the events, as Unit says.
	Rows int
	Unit string
	// Readings has an entry for each event.
	Readings []Reading
	// Notes says what was left out or assumed.
	Notes []string

	// rows holds the first row of each person or ticket of the command.
	rows  []int
	table *table
}

// Read reads a CSV, xlsx or iCalendar file against a workspace as it stands, people included.
// Bad cells or events are refused together as [*Problems], and anything else as an [*engine.Error].
func Read(kind Kind, file io.Reader, workspace engine.Workspace, options Options) (*Import, error) {
	layoutOf, ok := layouts[kind]
	if !ok {
		return nil, refuse("a sheet holds people, roster, tickets or holidays, not %q", kind)
	}
	layout := layoutOf(workspace)
	zone, err := options.check()
	if err != nil {
		return nil, err
	}
	if kind == Holidays {
		if workspace, err = withCalendar(workspace, options.Calendar); err != nil {
			return nil, err
		}
	}
	workbook, text, err := open(file, options.Encoding)
	var g *grid
	switch {
	case err != nil:
	case icalendar.Is(text):
		return readEvents(kind, text, workspace, options, zone)
	case options.Person != "" || options.As != "" || len(options.Skip) > 0 || options.Years != 0:
		err = refuse("the options person, as, skip and years are for an iCalendar file, and this is not one")
	case workbook != nil:
		g, err = readXLSX(workbook, layout, options)
	default:
		g, err = readCSV(text, layout)
	}
	if err != nil {
		return nil, err
	}
	t, err := newTable(g, layout)
	if err != nil {
		return nil, err
	}
	t.dates, t.decimal, t.zone = options.Dates, options.Decimal, zone

	command, rows := layout.read(t, workspace)
	if t.problems.List != nil {
		slices.SortStableFunc(t.problems.List, func(a, b Problem) int { return a.Row - b.Row })
		return nil, &t.problems
	}
	return &Import{Command: command, Rows: len(t.rows), Unit: "row", Notes: t.notes, rows: rows, table: t}, nil
}

// check returns the zone, or nil if none is set.
func (o Options) check() (*time.Location, error) {
	switch {
	case o.Dates != "" && o.Dates != DayFirst && o.Dates != MonthFirst:
		return nil, refuse("the date order is %s or %s, not %q", DayFirst, MonthFirst, o.Dates)
	case o.Decimal != "" && o.Decimal != DecimalPoint && o.Decimal != DecimalComma:
		return nil, refuse("the decimal mark is %s or %s, not %q", DecimalPoint, DecimalComma, o.Decimal)
	case o.As != "" && o.As != AsShift && o.As != AsLeave:
		return nil, refuse("an event is a %s or %s, not %q", AsShift, AsLeave, o.As)
	case o.Years < 0 || o.Years > MaxYears:
		return nil, refuse("a repeating event is written out for 1 to %d years, not %d", MaxYears, o.Years)
	case o.Zone == "":
		return nil, nil
	}
	return roster.Zone(o.Zone)
}

// open returns a workbook's bytes, or any other file's text.
func open(file io.Reader, encoding string) (workbook []byte, text string, err error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("reading the sheet: %w", err)
	case len(data) > MaxBytes:
		return nil, "", tooLarge("the file is larger than the limit of %d MiB", MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, "", refuse("this is an old .xls workbook, or one with a password; save it as .xlsx or CSV without one")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return data, "", nil
	}
	text, err = decode(data, encoding)
	return nil, text, err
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
