package check

import (
	"cmp"
	"reflect"
	"slices"
)

// defaults is what triage sets.
type defaults struct {
	Group    string         `json:"group"`
	Priority string         `json:"priority"`
	Assignee string         `json:"assignee"`
	Weight   int            `json:"weight"`
	Fields   map[string]any `json:"fields"`
}

// expectTriage works out what triage has to set on a ticket that the event has created, or left without a group.
func (w *workspace) expectTriage(it *item, e *Event) {
	t, set := it.ticket, defaults{}
	after := defaults{Assignee: it.holder} // A change of holder has an event of its own, which is still to come.
	w.merge(e.Changes, &after)
	for _, entry := range w.typeOf(t).Triage {
		if !entry.hold(it) {
			continue
		}
		fill(&set.Group, entry.Set.Group, t.Group == "")
		fill(&set.Priority, entry.Set.Priority, cmp.Or(t.Priority, "none") == "none")
		fill(&set.Weight, entry.Set.Weight, it.weight() == 1)
		if id := entry.Set.Assignee; id != "" && w.person(id).Active && !w.barred(it, w.person(id)) && !slices.Contains(w.typeOf(t).Done, t.Status) {
			fill(&set.Assignee, id, after.Assignee == "")
		}
		for id, value := range entry.Set.Fields {
			if set.Fields[id] == nil && len(values(t.Fields[id])) == 0 {
				if set.Fields == nil {
					set.Fields = map[string]any{}
				}
				set.Fields[id] = value
			}
		}
	}
	if !reflect.ValueOf(set).IsZero() {
		t.triage = &set
	}
}

func fill[T comparable](key *T, value T, blank bool) {
	if blank {
		*key = cmp.Or(*key, value)
	}
}

func (w *workspace) checkTriage(it *item, e *Event) {
	var set defaults
	w.merge(e.Changes, &set)
	if want := cmp.Or(it.ticket.triage, new(defaults)); !reflect.DeepEqual(set, *want) {
		w.found.add(Triaged, "event %d sets %+v on %v, where triage has only these blanks to fill: %+v", e.Seq, set, it.Ref, *want)
	}
	it.ticket.triage = nil
	w.count("triage", true)
}

// checkTriaged judges the state that a commit leaves.
func (w *workspace) checkTriaged(it *item) {
	if t := it.ticket; t.triage != nil {
		w.found.add(Triaged, "after event %d, triage has not set %+v on %s", w.seq, *t.triage, it.Ticket)
		t.triage = nil
		w.review(t.items)
	}
}
