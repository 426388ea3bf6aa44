package sheet

import (
	"math"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

var (
	ticketColumns = []string{"id", "type", "title", "url", "group", "status", "priority", "assignee", "locked", "test", "weight", "created_at"}
	ticketAliases = map[string]string{
		"ticket": "id", "ticketid": "id", "issuekey": "id", "issuetype": "type", "subject": "title", "summary": "title",
		"link": "url", "assignedto": "assignee", "created": "created_at", "version": "version",
		// An export has these, and an import passes over them.
		"dueat": "due_at", "sladueat": "due_at", "breached": "breached", "slabreached": "breached",
	}
)

func ticketLayout(workspace engine.Workspace) layout {
	return layout{
		kind:     Tickets,
		key:      "id",
		columns:  columnsOf(ticketColumns, declaredFields(workspace, func(engine.Field) bool { return true }), ticketAliases),
		anyField: true,
		read:     readTickets,
	}
}

func readTickets(t *table, workspace engine.Workspace) (engine.Command, []int) {
	if len(t.rows) > engine.MaxBatch {
		t.rows[engine.MaxBatch].fail("", "one import takes at most %d tickets; split the sheet here", engine.MaxBatch)
		return nil, nil
	}
	for _, column := range []string{"due_at", "breached"} {
		if slices.ContainsFunc(t.values(column), func(cell string) bool { return cell != "" }) {
			t.note("The column %s was left out: the SLAs work it out.", quote(t.headingOf(column)))
		}
	}
	t.learnDateOrder(append(columnsOfKind(workspace, engine.FieldDate, engine.FieldTimestamp), "created_at")...)
	t.learnDecimal(columnsOfKind(workspace, engine.FieldNumber)...)

	// A row that names no type changes a known ticket, which may be of any.
	readers := map[string]*typeReader{"": newTypeReader(t, workspace.Types...)}
	var typeIDs, levels []string
	for _, kind := range workspace.Types {
		readers[kind.ID], typeIDs = newTypeReader(t, kind), append(typeIDs, kind.ID)
	}
	for _, level := range engine.Priorities {
		levels = append(levels, string(level))
	}
	types, priorities := t.names("type", typeIDs), t.names("priority", levels)
	groups, people := t.names("group", workspace.Groups), t.personNames(workspace.People)

	var (
		tickets []engine.Ticket
		rows    []int
		seen    = ids{}
	)
	for _, r := range t.rows {
		ticket := engine.Ticket{}
		ticket.ID, _ = seen.read(r, func(id string) string { return id })
		if ticket.Type = optional(r, "type", types.one); len(typeIDs) == 1 {
			ticket.Type = engine.Set(typeIDs[0])
		}
		reader := readers[ticket.Type.Value]
		ticket.Title = optional(r, "title", asText)
		ticket.URL = optional(r, "url", asText)
		ticket.Group = optional(r, "group", groups.one)
		ticket.Status = optional(r, "status", reader.statuses.one)
		ticket.Priority = optional(r, "priority", func(text string) (engine.Priority, error) {
			level, err := priorities.one(text)
			return engine.Priority(level), err
		})
		// A dash does not clear the holder, or a second import would take back what the first had caused to be assigned.
		if assignee := optional(r, "assignee", people.one); assignee.Has() {
			ticket.Assignee = assignee
		}
		ticket.Locked = optional(r, "locked", parseBool)
		ticket.Test = optional(r, "test", parseBool)
		ticket.Weight = optional(r, "weight", wholeNumber(t, 1, engine.MaxWeight))
		ticket.Version = optional(r, "version", wholeNumber[uint64](t, 0, math.MaxUint64))
		if created := optional(r, "created_at", t.parseTimestamp); created.Has() {
			ticket.CreatedAt = engine.Set(created.Value.UTC())
		}
		ticket.Fields = reader.readFields(r)
		tickets, rows = append(tickets, ticket), append(rows, r.number)
	}
	return engine.Put{Tickets: tickets}, rows
}

// typeReader reads the cells whose meaning depends on the ticket's type.
type typeReader struct {
	statuses names
	fields   []fieldColumn
}

type fieldColumn struct {
	id   string
	read func(string) (any, error)
}

func newTypeReader(t *table, types ...engine.Type) *typeReader {
	var statuses []string
	for _, kind := range types {
		statuses = append(statuses, kind.Statuses...)
	}
	reader := &typeReader{statuses: t.names("status", statuses)}
	for _, id := range t.fields() {
		field := engine.Field{Kind: engine.FieldText}
		for _, kind := range types {
			if declared, ok := fieldOf(kind, id); ok {
				field = declared
			}
		}
		reader.fields = append(reader.fields, fieldColumn{id, t.fieldReader(field.Kind, optionsOf(types, id))})
	}
	return reader
}

func (reader *typeReader) readFields(r row) engine.Opt[engine.Fields] {
	fields := engine.Fields{}
	for _, column := range reader.fields {
		if value := optional(r, fieldPrefix+column.id, column.read); value.Given {
			fields[column.id] = value.Value
		}
	}
	return engine.Opt[engine.Fields]{Value: fields, Given: len(fields) > 0}
}

// fieldReader makes a reader that gives a field's value as JSON would.
func (t *table) fieldReader(kind engine.FieldKind, known []string) func(string) (any, error) {
	options := t.names("option", known)
	return func(text string) (any, error) {
		switch {
		case kind == engine.FieldNumber:
			return t.parseNumber(text)
		case kind == engine.FieldBoolean:
			return parseBool(text)
		case kind == engine.FieldDate:
			return t.parseDate(text)
		case kind == engine.FieldTime:
			at, err := parseClock(text)
			return at.String(), err
		case kind == engine.FieldTimestamp:
			at, err := t.parseTimestamp(text)
			return at.Format(time.RFC3339Nano), err
		case kind == engine.FieldTags:
			return t.parseTags(text)
		case len(known) == 0:
			return text, nil
		case kind == engine.FieldMultiselect:
			chosen, err := options.list(options.one)(text)
			values := make([]any, len(chosen))
			for i, option := range chosen {
				values[i] = option
			}
			return values, err
		}
		return options.one(text)
	}
}
