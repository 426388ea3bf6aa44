package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/allot/allot/engine"
)

// Table is a sheet to be written. Its first row is the header. [Read] takes it back unchanged.
type Table struct {
	Kind Kind
	Rows [][]string
}

func newExport(layout layout, own, fields []string) Table {
	header := slices.Clone(own)
	for _, field := range fields {
		header = append(header, layout.heading(fieldPrefix+field))
	}
	return Table{Kind: layout.kind, Rows: [][]string{header}}
}

// OfPeople returns the workspace's people.
func OfPeople(workspace engine.Workspace) Table {
	skills := skillFields(workspace)
	t := newExport(peopleLayout(workspace), peopleColumns, skills)
	for _, p := range workspace.People {
		limit := ""
		if p.MaxActive.Value > 0 {
			limit = strconv.Itoa(p.MaxActive.Value)
		}
		cells := []string{
			p.ID, p.Name.Value, p.Email.Value, joinList(p.Groups.Value), joinList(p.Roles.Value), limit,
			p.Timezone.Value, yesNo(!p.Active.Has() || p.Active.Value),
		}
		for _, field := range skills {
			cells = append(cells, joinList(valueOf(p.Skills.Value, field)))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// OfRoster returns everyone's shifts, leave and attendance.
func OfRoster(workspace engine.Workspace) Table {
	t := newExport(rosterLayout(workspace), rosterColumns, nil)
	for _, p := range workspace.People {
		for _, shift := range p.Shifts.Value {
			t.Rows = append(t.Rows, []string{p.ID, shift.Date, joinList(shift.Days), shift.From, shift.To, "", ""})
		}
		for _, leave := range p.Leave.Value {
			t.Rows = append(t.Rows, []string{p.ID, leave.From, "", "", "", string(onLeave), leave.To})
		}
		for _, date := range slices.Sorted(maps.Keys(p.Attendance.Value)) {
			t.Rows = append(t.Rows, []string{p.ID, date, "", "", "", string(p.Attendance.Value[date]), ""})
		}
	}
	return t
}

// OfTickets returns tickets with the fields that the workspace's types declare.
func OfTickets(workspace engine.Workspace, tickets []engine.Item) Table {
	fields := declaredFields(workspace, func(engine.Field) bool { return true })
	t := newExport(ticketLayout(workspace), ticketColumns, fields)
	for _, ticket := range tickets {
		cells := []string{
			ticket.ID, ticket.Type, ticket.Title, ticket.URL, string(ticket.Group), ticket.Status, string(ticket.Priority),
			string(ticket.Assignee), yesNo(ticket.Locked), yesNo(ticket.Test), strconv.Itoa(ticket.Weight),
			ticket.CreatedAt.UTC().Format(time.RFC3339Nano),
		}
		for _, field := range fields {
			cells = append(cells, cellOf(valueOf(ticket.Fields, field)))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func cellOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case bool:
		return yesNo(value)
	case []string:
		return joinList(value)
	case []any:
		entries := make([]string, len(value))
		for i, entry := range value {
			entries[i] = cellOf(entry)
		}
		return joinList(entries)
	}
	return fmt.Sprint(value)
}

func yesNo(on bool) string {
	if on {
		return "yes"
	}
	return "no"
}
