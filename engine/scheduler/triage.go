package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// triage is a type's entries, made ready. It reads fields from a draft's body, so the board need not keep them.
type triage struct {
	fields  fieldSet
	entries []*criteria
}

func newTriage(t *validate.Type) triage {
	made := triage{fields: fieldSet{of: t}}
	for _, entry := range t.Triage {
		made.entries = append(made.entries, made.fields.criteria(entry.When, entry.Unless))
	}
	return made
}

// triagePatch returns what triage sets on a ticket as a patch has left it.
func (b *Board) triagePatch(t *ticketType, d *draft, patch engine.Ticket) engine.Ticket {
	ticket := &item{State: d.State, staging: unstaged, values: t.triage.fields.read(d.body)}
	ticket.ticket = ticket
	set := engine.Ticket{ID: d.id}
	for i, entry := range t.Triage {
		if !t.triage.entries[i].hold(ticket) {
			continue
		}
		fill(&set.Group, entry.Set.Group, d.Group == "")
		fill(&set.Priority, entry.Set.Priority, d.Priority == 0)
		fill(&set.Weight, entry.Set.Weight, d.Weight == 0 && !patch.Weight.Has())
		// The holder of a done ticket is the record of who did it, so none is made up.
		fill(&set.Assignee, entry.Set.Assignee, d.Open && d.Assignee == "" && d.Agent == "" && b.isActive(entry.Set.Assignee) &&
			!slices.Contains(lines(d.peek().barred()), entry.Set.Assignee))
		for id, value := range entry.Set.Fields {
			if _, taken := set.Fields.Value[id]; !taken && !hasValue(t, d.body, id) {
				if !set.Fields.Given {
					set.Fields = engine.Set(engine.Fields{})
				}
				set.Fields.Value[id] = value
			}
		}
	}
	return set
}

// fill sets a key that is blank and that no earlier entry has set.
func fill[T comparable](key *engine.Opt[T], value T, blank bool) {
	var none T
	if blank && !key.Given && value != none {
		*key = engine.Set(value)
	}
}

// hasValue also finds a value that was stored, in another letter case, before its field was declared.
func hasValue(t *ticketType, body *Body, id string) bool {
	for key := range body.Fields {
		if t.Field(key) == t.Field(id) {
			return true
		}
	}
	return false
}
