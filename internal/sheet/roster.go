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
	rosterColumns = []string{"person", "date", "days", "from", "to", "attendance", "until"}
	rosterAliases = map[string]string{
		"id": "person", "personid": "person", "employee": "person", "dateordays": "date", "day": "days", "weekdays": "days",
		"start": "from", "starttime": "from", "shiftstart": "from", "end": "to", "endtime": "to", "shiftend": "to",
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
	t.learnDateOrder("date", "days", "until")
	known, stored := t.personNames(workspace.People), byID(workspace.People)

	var (
		order []*plan
		rows  []int
		plans = map[string]*plan{}
	)
	for _, r := range t.rows {
		id, ok := required(r, "person", known.one)
		p := plans[id]
		if p == nil || !ok {
			p = &plan{stored: stored[engine.Fold(id)], replaces: map[string]bool{}, marks: map[string]engine.Mark{}}
			plans[id], order, rows = p, append(order, p), append(rows, r.number)
		}
		p.read(r)
	}
	people := make([]engine.Person, len(order))
	for i, p := range order {
		people[i] = p.update()
	}
	return engine.Apply{File: engine.Workspace{People: people}}, rows
}

// read adds a row's shift, attendance and leave.
func (p *plan) read(r row) {
	shift, ok := readWhen(r)
	off := isOff(r.cell(r.columns["from"])) && r.has("from")
	hours := !off && (!r.blank("from") || !r.blank("to"))
	if end := r.cell(r.columns["to"]); off && !r.blank("to") && !isOff(end) {
		r.fail("to", "the shift has an end but no start")
	}
	mark := optional(r, "attendance", parseMark)
	if hours {
		shift.From, shift.To = readHours(r)
	}
	switch {
	case !ok:
		return
	case hours || off:
		p.addShift(shift)
	case r.blank("attendance"):
		r.fail("from", "the row needs the times of a shift, off, or an attendance")
	}

	until := optional(r, "until", r.parseDate)
	switch earlier, marked := p.marks[shift.Date]; {
	case mark.Has() && shift.Date == "":
		r.fail("attendance", "attendance and leave need a date, not days of the week")
	case until.Has() && mark.Value != onLeave:
		r.fail("until", "only leave runs until another date")
	case until.Has() && until.Value < shift.Date:
		r.fail("until", "the leave ends on %s, before it begins on %s", until.Value, shift.Date)
	case mark.Value == onLeave:
		p.leave = append(p.leave, engine.Leave{From: shift.Date, To: max(shift.Date, until.Value)})
	case mark.Has() && marked && earlier != "" && earlier != mark.Value:
		r.fail("attendance", "an earlier row marks %s %s on %s", p.stored.ID, earlier, shift.Date)
	case mark.Has(), mark.Null && !marked && p.stored.Attendance.Value[shift.Date] != "":
		p.marks[shift.Date] = mark.Value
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
func readHours(r row) (start, end string) {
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
	return from.String(), to.String()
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
