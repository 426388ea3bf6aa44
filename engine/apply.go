package engine

import (
	"cmp"
	"reflect"
	"slices"
)

// needs errs towards asking for the open items, which it does when rules may come to read a value
// that the board does not hold.
func (c Apply) needs(b *Board) (needs Needs) {
	for _, t := range c.File.Types {
		if old := b.types[Fold(t.ID)]; old != nil {
			if checked, err := checkType(t, old.Type); err == nil && !reflect.DeepEqual(checked, old.Type) {
				needs.Open = true
				needs.Statuses = append(needs.Statuses, slices.DeleteFunc(slices.Clone(old.Done), func(status string) bool {
					return slices.Contains(checked.Done, status) || !slices.Contains(checked.Statuses, status)
				})...)
			}
		}
	}
	for _, r := range c.File.Rules {
		for _, id := range r.typeIDs() {
			if t := b.types[Fold(id)]; t != nil && slices.ContainsFunc(r.fieldIDs(), t.lacksSlot) {
				needs.Open = true
			}
		}
	}
	return needs
}

func (t *ticketType) lacksSlot(field string) bool {
	_, used := t.slots[Fold(field)]
	return !used && t.fields[Fold(field)] != nil
}

func (c Apply) run(b *Board) (func() Result, error) {
	p, err := b.propose(c)
	if err == nil {
		err = b.checkUnused(p)
	}
	if err != nil {
		return nil, err
	}
	firstEvent := len(b.events)
	b.adoptProposal(p)
	return func() Result {
		applied := &Applied{Changes: append([]Change{}, p.changes...), Warnings: append(append([]string{}, p.warnings...), b.warnings()...)}
		for _, e := range b.events[firstEvent:] {
			if e.Kind == EventAssigned {
				applied.Assigned++
			}
		}
		return Result{Applied: applied}
	}, nil
}

func (b *Board) adoptProposal(p *proposal) {
	ttlBegins := b.spec.PresenceTTL.Value == 0 && p.spec.PresenceTTL.Value > 0
	oldTypes, reconfigures := b.types, !reflect.DeepEqual(b.spec, p.spec)
	if reconfigures {
		b.hadWebhooks = b.hadWebhooks || len(b.spec.Webhooks) > 0
		b.configure(p.spec)
		b.forgetPaces()
		b.savedConfig = true
		b.emit(nil, Event{Kind: EventApplied, Workspace: new(p.spec)})
	}
	for _, person := range p.removed {
		b.noteRecipient(person)
		b.dismiss(person)
		b.savePerson(person)
		b.emit(nil, Event{Kind: EventRemoved, Person: person.ID})
	}
	if ttlBegins {
		for _, person := range b.inOrder() {
			b.see(person)
		}
	}
	for _, edit := range p.edits {
		person := b.people[Fold(edit.ID)]
		if person == nil {
			person = b.enrol(edit.ID)
		}
		b.editPerson(person, edit.Profile, edit.statesPresence)
	}
	if reconfigures {
		b.reindex(oldTypes)
	}
}

// reindex reviews every item under a new configuration. A ticket whose status has become done, or
// has ceased to be, closes or reopens. One whose type or status was removed stays closed, even if
// that is added again.
func (b *Board) reindex(oldTypes map[string]*ticketType) {
	tickets := make([]*item, 0, len(b.tickets))
	for _, it := range b.tickets {
		old, t := oldTypes[Fold(it.Type)], b.types[Fold(it.Type)]
		if it.Open || !it.Deleted && old != nil && t != nil && old.isDone(it.Status) && slices.Contains(t.Statuses, it.Status) && !t.isDone(it.Status) {
			tickets = append(tickets, it)
		}
	}
	slices.SortFunc(tickets, byArrival)
	for _, it := range tickets {
		if !it.Open {
			b.reopen(it)
		} else if b.types[Fold(it.Type)].isDone(it.Status) {
			b.closeTicket(it, Event{Kind: EventClosed})
		}
		if it.body != nil {
			b.readValues(it)
		}
		for _, stage := range it.stages {
			if stage.body != nil {
				b.readValues(stage)
			}
		}
		b.reviewAll(it)
	}
}

// orderRules sorts rules by space. A space keeps its order, with newcomers at its end, unless the
// file lists all its rules.
func orderRules(rules, before, listed []Rule) []Rule {
	type position struct {
		space string
		index int
	}
	positions := func(rules []Rule) map[string]position {
		byID := map[string]position{}
		for i, r := range rules {
			byID[Fold(r.ID)] = position{Fold(r.Space), i}
		}
		return byID
	}
	was, inFile := positions(before), positions(listed)
	partial := map[string]bool{}
	for _, r := range rules {
		if _, ok := inFile[Fold(r.ID)]; !ok {
			partial[Fold(r.Space)] = true
		}
	}
	rank := func(r Rule) int {
		if old, ok := was[Fold(r.ID)]; ok && partial[old.space] && old.space == Fold(r.Space) {
			return old.index
		}
		return len(before) + inFile[Fold(r.ID)].index
	}
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(Fold(a.Space), Fold(b.Space)), cmp.Compare(rank(a), rank(b)))
	})
	return rules
}
