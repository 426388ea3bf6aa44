package scheduler

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// fileNeeds returns the records that a workspace file needs: all open items if a type changes or a rule or an
// SLA reads a new field, and the closed tickets whose status is removed or stops being a done one.
func (b *Board) fileNeeds(file engine.Workspace) (needs Needs) {
	for _, t := range file.Types {
		if old := b.Types[engine.Fold(t.ID)]; old != nil {
			if checked, err := validate.CheckType(t, old.Type); err == nil && !sameButForTriage(checked, old.Type) {
				needs.Open = true
				needs.Statuses = append(needs.Statuses, noLongerDone(old.Type, checked)...)
			}
		}
	}
	reads := func(typeID string, fields []string, when, unless engine.Conditions) {
		if t := b.types[engine.Fold(typeID)]; t != nil && slices.ContainsFunc(append(fields, conditionFields(t.Type, when, unless)...), t.kept.lacks) {
			needs.Open = true
		}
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
	if err == nil {
		err = cmp.Or(b.checkUnused(p), b.checkAddresses(p, c.File))
	}
	if err != nil {
		return nil, err
	}
	firstEvent, warnings := len(b.events), append(p.Warnings, b.connectorWarnings(p.Spec)...)
	effects := b.foresee(p)
	b.applyProposal(p)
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

func (b *Board) applyProposal(p *validate.Proposal) {
	ttlBegins := b.Spec.PresenceTTL.Value == 0 && p.Spec.PresenceTTL.Value > 0
	old, reconfigures := b.config.Config, !reflect.DeepEqual(b.Spec, p.Spec)
	if reconfigures {
		b.hadWebhooks = b.hadWebhooks || len(b.Spec.Webhooks) > 0
		b.wakeConnectors = b.wakeConnectors || !slices.EqualFunc(b.Spec.Connectors, p.Spec.Connectors, func(a, b engine.Connector) bool { return a.ID == b.ID })
		preferred := b.preferFields
		b.configure(p.Spec)
		b.forgetPaces()
		if !slices.Equal(preferred, b.preferFields) {
			b.forgetUnusedMemos()
		}
		b.savedConfig = true
		b.emit(nil, engine.Event{Kind: engine.EventApplied, Workspace: new(p.Spec)})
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
		b.editPerson(person, edit.Profile, edit.StatesPresence)
	}
	if reconfigures {
		for _, person := range b.inOrder() {
			b.noteAbsence(person)
		}
		b.reindex(old)
	} else if len(b.everyone) > before {
		b.placeAgain(b.namingNewcomers())
	}
}

// reindex reviews every item under a new configuration. A ticket whose status has become done, or
// has ceased to be, closes or reopens. One whose type or status was removed stays closed, even if
// that is added again.
func (b *Board) reindex(old *validate.Config) {
	tickets := make([]*item, 0, len(b.tickets))
	for _, it := range b.tickets {
		if it.Open || reopens(it, old, b.config.Config) {
			tickets = append(tickets, it)
		}
	}
	slices.SortFunc(tickets, byArrival)
	for _, it := range tickets {
		if !it.Open {
			it.Group = b.Groups[engine.Fold(it.Group)] // it may have been removed, and added again in another letter case
			b.reopen(it)
		} else if b.types[engine.Fold(it.Type)].IsDone(it.Status) {
			b.closeTicket(it, engine.Event{Kind: engine.EventClosed})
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

// reopens reports whether a closed ticket's status stays, but ceases to be a done one.
func reopens(it *item, old, now *validate.Config) bool {
	was, t := old.Types[engine.Fold(it.Type)], now.Types[engine.Fold(it.Type)]
	return !it.Open && !it.Deleted && was != nil && t != nil && was.IsDone(it.Status) && slices.Contains(t.Statuses, it.Status) && !t.IsDone(it.Status)
}
