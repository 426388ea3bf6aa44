package scheduler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
	"github.com/allot/allot/engine/validate"
)

// sentences has each kind of consequence in the order in which they are shown, for one item and for several.
var sentences = []struct {
	kind      engine.ConsequenceKind
	one, many string
}{
	{engine.ConsequenceClosed, "1 ticket closes, since its status becomes a done one.", "%s tickets close, since their status becomes a done one."},
	{engine.ConsequenceReopened, "1 ticket reopens, since its status is no longer a done one.", "%s tickets reopen, since their status is no longer a done one."},
	{engine.ConsequenceCancelled, "1 open stage is cancelled with its ticket.", "%s open stages are cancelled with their tickets."},
	{engine.ConsequenceHoldEnded, "1 item leaves its holder's work.", "%s items leave their holders' work."},
	{engine.ConsequenceOfferEnded, "1 offer is withdrawn.", "%s offers are withdrawn."},
	{engine.ConsequenceUncovered, "1 open item is no longer covered by any rule.", "%s open items are no longer covered by any rule."},
	{engine.ConsequenceStranded, "1 item stays with someone who is no longer active.", "%s items stay with people who are no longer active."},
	{engine.ConsequenceBreached, "1 item misses an SLA at once.", "%s items miss an SLA at once."},
	{engine.ConsequenceOutdatedValue, "1 open item has a value that its field no longer takes.", "%s open items have a value that their field no longer takes."},
	{engine.ConsequenceRemovedStatus, "1 closed ticket keeps a status that is removed.", "%s closed tickets keep a status that is removed."},
	{engine.ConsequenceOutOfStep, "1 ticket closes or reopens here, but not in its tracker.", "%s tickets close or reopen here, but not in their tracker."},
	{engine.ConsequenceUnfollowed, "1 open ticket no longer follows its issue in the tracker.", "%s open tickets no longer follow their issues in the tracker."},
	{engine.ConsequenceWritten, "1 ticket has its holder written to the tracker.", "%s tickets have their holders written to the tracker."},
}

// counted puts a count into the text for several.
func counted(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return fmt.Sprintf(many, show.Number(count))
}

// effects holds the items that a workspace file may affect, by the kind of consequence.
type effects map[engine.ConsequenceKind][]*item

func (e effects) add(kind engine.ConsequenceKind, items ...*item) {
	e[kind] = append(e[kind], items...)
}

// foresee notes what only the board before the change can tell.
func (b *Board) foresee(p *validate.Proposal, change *configChange) effects {
	e := effects{}
	for _, edit := range p.Edits {
		if person := b.people[engine.Fold(edit.ID)]; person != nil && person.Active && !edit.Active {
			e.add(engine.ConsequenceStranded, filtered(person.items(), func(it *item) bool { return it.Assignee != "" })...)
		}
	}
	for _, it := range change.items {
		if it.WaitingSince != 0 || it.charge != nil && len(it.charge.rules) > 0 {
			e.add(engine.ConsequenceUncovered, it)
		}
		if b.followed(it.Link) && !change.next.followed(it.Link) {
			e.add(engine.ConsequenceUnfollowed, it)
		}
	}
	if change.retypes {
		b.foreseeTypes(p, e)
	}
	for _, old := range b.Spec.Connectors {
		if now, stays := p.Spec.Connector(old.ID); stays && old.Observe && !now.Observe && b.unwritten[old.ID] != nil {
			e.add(engine.ConsequenceWritten, filtered(b.unwritten[old.ID].Values(), func(it *item) bool { return change.next.followed(it.Link) })...)
		}
	}
	return e
}

func (b *Board) foreseeTypes(p *validate.Proposal, e effects) {
	changes := b.changedFields(p)
	for _, ticket := range b.tickets {
		key := engine.Fold(ticket.Type)
		old, t := b.Types[key], p.Types[key]
		switch {
		case ticket.Deleted || old == nil || t == nil:
		case ticket.Open || reopens(ticket, b.config.Config, p.Config):
			for _, change := range changes[key] {
				e.add(engine.ConsequenceOutdatedValue, change.outdates(ticket)...)
			}
		case old.IsDone(ticket.Status) && !slices.Contains(t.Statuses, ticket.Status):
			e.add(engine.ConsequenceRemovedStatus, ticket)
		}
	}
}

// consequences sums up a file that has been applied and settled, from what was foreseen and the events that it caused.
func (b *Board) consequences(e effects, events []engine.Event) (all []engine.Consequence) {
	keep := func(kind engine.ConsequenceKind, holds func(*item) bool) {
		e[kind] = slices.DeleteFunc(e[kind], func(it *item) bool { return !it.Open || !holds(it) })
	}
	keep(engine.ConsequenceUncovered, func(it *item) bool { return len(b.covering(it)) == 0 })
	keep(engine.ConsequenceStranded, func(it *item) bool { return it.Assignee != "" && !b.isActive(it.Assignee) })
	keep(engine.ConsequenceOutdatedValue, func(*item) bool { return true })
	for i := range events {
		b.noteEffect(e, &events[i])
	}
	for _, s := range sentences {
		items := e[s.kind]
		order, more := byArrival, 0
		if s.kind == engine.ConsequenceRemovedStatus { // The store finds the first of these by id, and counts the rest.
			order, more = func(a, b *item) int { return strings.Compare(a.id, b.id) }, b.unreadWithoutStatus()
		}
		slices.SortFunc(items, order)
		if items = slices.Compact(items); len(items) == 0 {
			continue
		}
		c := engine.Consequence{Kind: s.kind, Count: len(items) + more, Sentence: counted(len(items)+more, s.one, s.many)}
		for _, it := range items[:min(len(items), engine.MaxNamed)] {
			c.Names = append(c.Names, it.ref().String())
		}
		all = append(all, c)
	}
	return all
}

// unreadWithoutStatus counts the closed tickets that were not lent, and whose status their type no longer has.
func (b *Board) unreadWithoutStatus() (count int) {
	for _, u := range b.unread {
		if t := b.Types[engine.Fold(u.typeID)]; t != nil && !slices.Contains(t.Statuses, u.status) {
			count += u.count
		}
	}
	return count
}

var consequenceOfEvent = map[engine.EventKind]engine.ConsequenceKind{
	engine.EventClosed: engine.ConsequenceClosed, engine.EventReopened: engine.ConsequenceReopened,
	engine.EventCancelled: engine.ConsequenceCancelled, engine.EventUnassigned: engine.ConsequenceHoldEnded,
	engine.EventPassed: engine.ConsequenceOfferEnded, engine.EventSLABreached: engine.ConsequenceBreached,
}

func (b *Board) noteEffect(e effects, event *engine.Event) {
	kind, matters := consequenceOfEvent[event.Kind]
	if !matters {
		return
	}
	it := b.tickets[event.Ticket]
	if event.Stage != "" {
		it = it.instanceOf(event.Stage, event.Instance)
	}
	e.add(kind, it)
	if (kind == engine.ConsequenceClosed || kind == engine.ConsequenceCancelled) && it.held() {
		e.add(engine.ConsequenceHoldEnded, it)
	}
	if (kind == engine.ConsequenceClosed || kind == engine.ConsequenceReopened) && b.followed(it.Link) {
		e.add(engine.ConsequenceOutOfStep, it)
	}
}
