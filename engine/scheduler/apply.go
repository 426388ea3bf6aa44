package scheduler

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// fileNeeds returns the records that a workspace file needs: all open items if a type is more than extended or a rule or
// an SLA reads a new field, and the closed tickets whose status is removed or stops being a done one.
func (b *Board) fileNeeds(file engine.Workspace) (needs Needs) {
	types := map[string]*fieldSet{}
	for key, t := range b.types {
		types[key] = &t.kept
	}
	for _, t := range file.Types {
		if old := b.types[engine.Fold(t.ID)]; old != nil {
			if checked, err := validate.CheckType(t, old.Type.Type); err == nil {
				needs.Open = needs.Open || !old.isExtendedBy(checked)
				needs.Statuses = append(needs.Statuses, noLongerDone(old.Type.Type, checked)...)
				types[engine.Fold(t.ID)] = new(old.keptUnder(validate.NewType(checked)))
			}
		}
	}
	reads := func(typeID string, fields []string, when, unless engine.Conditions) {
		if kept := types[engine.Fold(typeID)]; kept != nil && slices.ContainsFunc(append(fields, conditionFields(kept.of, when, unless)...), kept.lacks) {
			needs.Open = true
		}
	}
	if len(file.Types) > 0 { // a rule of several types may name a field that one of them only now gets
		file.Rules, file.SLAs = slices.Concat(file.Rules, b.Spec.Rules), slices.Concat(file.SLAs, b.Spec.SLAs)
	}
	for _, r := range file.Rules {
		for _, id := range r.TypeIDs() {
			reads(id, fieldIDs(r), r.When, r.Unless)
		}
	}
	for _, s := range file.SLAs {
		reads(s.Type, []string{s.Due}, s.When, s.Unless)
	}
	return needs
}

// noLongerDone asks for all the tickets that reopen, and for a few to name of those whose status is removed.
func noLongerDone(old, now engine.Type) (statuses []ClosedStatus) {
	for _, status := range old.Done {
		if !slices.Contains(now.Statuses, status) {
			statuses = append(statuses, ClosedStatus{Type: old.ID, Status: status, Limit: engine.MaxNamed})
		} else if !slices.Contains(now.Done, status) {
			statuses = append(statuses, ClosedStatus{Type: old.ID, Status: status})
		}
	}
	return statuses
}

func (b *Board) applyFile(c engine.Apply) (answer, error) {
	p, err := validate.Propose(b.config.Config, b.profiles, c)
	if err != nil {
		return nil, err
	}
	change := &configChange{}
	if !reflect.DeepEqual(b.Spec, p.Spec) {
		change = b.changeTo(p.Spec)
	}
	if err := cmp.Or(b.checkUnused(p, change), b.checkAddresses(p, c.File)); err != nil {
		return nil, err
	}
	firstEvent, warnings := len(b.events), append(p.Warnings, b.connectorWarnings(p.Spec)...)
	effects := b.foresee(p, change)
	b.applyProposal(p, change)
	return func() Result {
		applied := &engine.Applied{
			Changes: append([]engine.Change{}, p.Changes...), Warnings: []string{}, WarningDetails: append(warnings, b.Warnings()...),
			Consequences: b.consequences(effects, b.events[firstEvent:]),
		}
		for _, warning := range applied.WarningDetails {
			applied.Warnings = append(applied.Warnings, warning.Text)
		}
		for _, e := range b.events[firstEvent:] {
			if e.Kind == engine.EventAssigned {
				applied.Assigned++
			}
		}
		return Result{Result: engine.Result{Applied: applied}}
	}, nil
}

func (b *Board) applyProposal(p *validate.Proposal, change *configChange) {
	ttlBegins := b.Spec.PresenceTTL.Value == 0 && p.Spec.PresenceTTL.Value > 0
	items := append(change.items, b.reopenedBy(change)...)
	if change.next != nil {
		b.applyConfig(change)
	}
	for _, key := range p.Removed {
		person := b.people[key]
		b.noteRecipient(person)
		b.removePerson(person)
		b.savePerson(person)
		b.emit(nil, engine.Event{Kind: engine.EventRemoved, Person: person.ID})
	}
	if ttlBegins {
		for _, person := range b.inOrder() {
			b.markSeen(person)
		}
	}
	before := len(b.everyone)
	for _, edit := range p.Edits {
		person := b.people[engine.Fold(edit.ID)]
		if person == nil {
			person = b.addPerson(edit.ID)
		}
		if b.changePerson(person, edit.Profile, edit.StatesPresence) {
			items = slices.AppendSeq(items, maps.Keys(person.held))
		}
	}
	if change.next != nil {
		for _, person := range b.inOrder() { // version 1 did not note it
			b.noteAbsence(person)
		}
	}
	b.reviewUnderFile(items)
	b.placeAgain(b.naming(b.everyone[before:]))
	b.advance(b.now) // a shorter presence_ttl may already have run out
}

func (b *Board) applyConfig(change *configChange) {
	old, spec := change.old, change.next.Spec
	b.hadWebhooks = b.hadWebhooks || len(old.Spec.Webhooks) > 0
	b.wakeConnectors = b.wakeConnectors || !slices.EqualFunc(old.Spec.Connectors, spec.Connectors, func(a, b engine.Connector) bool { return a.ID == b.ID })
	b.reconfigure(change)
	b.forgetPaces(change.people)
	if !slices.Equal(old.preferFields, b.preferFields) {
		b.forgetUnusedMemos()
	}
	b.savedConfig = true
	b.emit(nil, engine.Event{Kind: engine.EventApplied, Workspace: &spec})
}

// reviewUnderFile reviews the items that a file affects, each ticket before its stages. A ticket whose status has become
// done, or has ceased to be, closes or reopens.
func (b *Board) reviewUnderFile(items []*item) {
	slices.SortFunc(items, func(x, y *item) int { return cmp.Or(byArrival(x.ticket, y.ticket), byArrival(x, y)) })
	for _, it := range slices.Compact(items) {
		switch b.unplace(it); {
		case it.isStage():
		case !it.Open:
			it.Group = b.Groups[engine.Fold(it.Group)] // it may have been removed, and added again in another letter case
			b.reopen(it)
		case b.types[engine.Fold(it.Type)].IsDone(it.Status):
			b.closeTicket(it, engine.Event{Kind: engine.EventClosed})
		}
		if it.body != nil {
			b.readValues(it)
		}
		b.review(it)
	}
}

// reopenedBy returns the closed tickets that a change reopens. One whose type or status was removed stays closed, even
// if that is added again.
func (b *Board) reopenedBy(change *configChange) (tickets []*item) {
	if !change.retypes {
		return nil
	}
	for _, it := range b.tickets {
		if !it.Open && reopens(it, change.old.Config, change.next.Config) {
			tickets = append(tickets, it)
		}
	}
	return tickets
}

// reopens reports whether a closed ticket's status stays, but ceases to be a done one.
func reopens(it *item, old, now *validate.Config) bool {
	was, t := old.Types[engine.Fold(it.Type)], now.Types[engine.Fold(it.Type)]
	return !it.Open && !it.Deleted && was != nil && t != nil && was.IsDone(it.Status) && slices.Contains(t.Statuses, it.Status) && !t.IsDone(it.Status)
}
