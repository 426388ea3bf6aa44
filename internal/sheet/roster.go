package sheet

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/parse"
)

var (
	rosterColumns = []string{"person", "date", "days", "from", "to", "attendance", "until", "starting", "every"}
	rosterAliases = map[string]string{
		"id": "person", "personid": "person", "employee": "person", "dateordays": "date", "day": "days", "weekdays": "days",
		"start": "from", "starttime": "from", "shiftstart": "from", "end": "to", "endtime": "to", "shiftend": "to",
		"everyweeks": "every",
	}
)

// onLeave is the attendance of a row that adds leave.
const onLeave engine.Mark = "leave"

func rosterLayout(engine.Workspace) layout {
	return layout{
		kind:    Roster,
		key:     "person",
		columns: columnsOf(rosterColumns, nil, rosterAliases),
		read:    readRoster,
	}
}

func readRoster(t *table, workspace engine.Workspace) (engine.Command, []int) {
	if !t.has("date") && !t.has("days") {
		row{t, t.header}.fail("", `a roster needs a column "date" or "days"`)
		return nil, nil
	}
	t.learnDateOrder("date", "days", "until", "starting")
	known, all := t.personNames(workspace.People), newPlans(workspace)
	var rows []int
	for _, r := range t.rows {
		p := newPlan(engine.Person{})
		if id, ok := required(r, "person", known.one); ok {
			p = all.of(id)
		}
		if len(rows) < len(all.order) {
			rows = append(rows, r.number)
		}
		p.read(r)
	}
	for _, p := range all.order {
		if p.keepUnsaid(t.has) {
			t.note("Weekly shifts with a first date, a last date or a rotation were kept; add the columns starting, until and every to replace them.")
		}
	}
	return all.command(), rows
}

// read adds a row's shift, attendance and leave.
func (p *plan) read(r row) {
	shift, ok := readWhen(r)
	off := isOff(r.cell(r.columns["from"])) && r.has("from")
	hours := !off && (!r.blank("from") || !r.blank("to"))
	if end := r.cell(r.columns["to"]); off && !r.blank("to") && !isOff(end) {
		r.fail("to", "the shift has an end but no start")
	}
	mark, until := optional(r, "attendance", parseMark), optional(r, "until", r.parseDate)
	leave := mark.Value == onLeave
	if hours && !leave {
		from, to := readHours(r)
		shift.From, shift.To = from.String(), to.String()
	}
	if !ok {
		return
	}
	readRecurrence(r, &shift, until.Value)
	if hours && !leave || off {
		p.addShift(shift)
	} else if r.blank("attendance") {
		r.fail("from", "the row needs the times of a shift, off, or an attendance")
	}

	switch earlier, marked := p.marks[shift.Date]; {
	case mark.Has() && shift.Date == "":
		r.fail("attendance", "attendance and leave need a date, not days of the week")
	case until.Has() && !leave && shift.Until == "":
		r.fail("until", "only leave and weekly shifts run until another date")
	case until.Has() && until.Value < shift.Date:
		r.fail("until", "the leave ends on %s, before it begins on %s", until.Value, shift.Date)
	case leave:
		p.leave = append(p.leave, readLeave(r, shift.Date, until.Value, hours))
	case mark.Has() && marked && earlier != "" && earlier != mark.Value:
		r.fail("attendance", "an earlier row marks %s %s on %s", p.stored.ID, earlier, shift.Date)
	case mark.Has(), mark.Null && !marked && p.stored.Attendance.Value[shift.Date] != "":
		p.marks[shift.Date] = mark.Value
	}
}

// readRecurrence gives a weekly shift its first date, its last and its rotation.
func readRecurrence(r row, shift *engine.Shift, until string) {
	starting, every := optional(r, "starting", r.parseDate), optional(r, "every", wholeNumber(r.table, 1, 52))
	if every.Value == 1 {
		every.Value = 0 // as it is stored
	}
	switch weekly := shift.Date == "" && shift.From != ""; {
	case !weekly && starting.Has():
		r.fail("starting", "only a weekly shift has a first date; give days and hours, and no date")
	case !weekly && every.Value > 0:
		r.fail("every", "only a weekly shift comes every so many weeks; give days and hours, and no date")
	case !weekly:
	case every.Value > 0 && (r.blank("starting") || starting.Null):
		r.fail("every", "it needs a date under starting, to say from which week to count")
	case until != "" && until < starting.Value:
		r.fail("until", "the shift ends on %s, before it starts on %s", until, starting.Value)
		fallthrough
	default:
		shift.Starting, shift.Until, shift.Every = starting.Value, until, every.Value
	}
}

// readWhen takes a date or days from either column, since many sheets have one column for both.
func readWhen(r row) (engine.Shift, bool) {
	first, second := optional(r, "date", r.parseWhen), optional(r, "days", r.parseWhen)
	switch {
	case !first.Given && !r.blank("date"), !second.Given && !r.blank("days"):
		return engine.Shift{}, false
	case !first.Has() && !second.Has():
		r.fail(map[bool]string{true: "date", false: "days"}[r.has("date")], "the row needs a date or days")
		return engine.Shift{}, false
	case !first.Has():
		return second.Value, true
	case !second.Has():
		return first.Value, true
	}
	// A sheet may show each date's weekday beside it.
	date, err := time.Parse(time.DateOnly, first.Value.Date)
	if err != nil || !slices.Equal(second.Value.Days, []string{engine.Weekdays[date.Weekday()]}) {
		r.fail("days", "%s is not the weekday of %s; give a date or days, not both", quote(r.text("days")), quote(r.text("date")))
		return engine.Shift{}, false
	}
	return first.Value, true
}

func (t *table) parseWhen(text string) (when engine.Shift, err error) {
	if strings.ContainsFunc(text, unicode.IsDigit) {
		when.Date, err = t.parseDate(text)
	} else {
		when.Days, err = parseDays(text)
	}
	return when, err
}

func isOff(text string) bool { return isDash(text) || normalize(text) == "off" }

// readHours refuses 9 to 5 and 2 to 10 PM, which read literally are shifts of 20 hours.
func readHours(r row) (from, to parse.Clock) {
	from, fromOK := required(r, "from", parseShiftTime)
	to, toOK := required(r, "to", parseShiftTime)
	const twoWays = "%s could be morning or afternoon; write %s or %s"
	switch noon := oneDay / 2; {
	case !fromOK || !toOK:
	case from.SinceMidnight == oneDay:
		r.fail("from", "a shift that starts at 24:00 starts at 00:00 on the next date")
	case to.Loose && to.SinceMidnight <= from.SinceMidnight && from.SinceMidnight < to.SinceMidnight+noon && from.SinceMidnight < noon+time.Hour:
		r.fail("to", twoWays, quote(r.text("to")), to, parse.Clock{SinceMidnight: to.SinceMidnight + noon})
	case from.Loose && to.Meridiem && to.SinceMidnight > from.SinceMidnight+noon:
		r.fail("from", twoWays, quote(r.text("from")), from, parse.Clock{SinceMidnight: from.SinceMidnight + noon})
	}
	return from, to
}

func parseShiftTime(text string) (parse.Clock, error) {
	at, err := parseClock(text)
	if err == nil && at.SinceMidnight%time.Minute != 0 {
		return at, fmt.Errorf("%s has seconds; a shift starts and ends on a whole minute", quote(text))
	}
	return at, err
}

func parseMark(text string) (engine.Mark, error) {
	switch headingKey(text) {
	case "present", "p":
		return engine.Present, nil
	case "absent", "a":
		return engine.Absent, nil
	case "leave", "onleave":
		return onLeave, nil
	}
	return "", fmt.Errorf("%s is not present, absent or leave", quote(text))
}
