package scheduler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
	"github.com/allot/allot/engine/validate"
)

func (b *Board) create(c engine.Create) (answer, error) {
	before := b.current(c.ID)
	if !before.Deleted {
		return nil, engine.Errorf(engine.Conflict, "id", "ticket %q exists", c.ID)
	}
	return b.writeOne(before, c.Ticket)
}

func (b *Board) update(c engine.Update) (answer, error) {
	before := b.current(c.ID)
	if before.Deleted && !before.supersedes(c.Version) {
		return nil, noTicket(c.ID)
	}
	return b.writeOne(before, c.Ticket)
}

func (b *Board) writeOne(before draft, patch engine.Ticket) (answer, error) {
	d, err := b.plan(before, patch)
	if err = cmp.Or(err, b.checkRoom(d.opens())); err != nil {
		return nil, err
	}
	return b.answerWith(b.write(&d)), nil
}

// maxSuggestions is how many of a batch's refusals suggest a name.
const maxSuggestions = 20

func (b *Board) put(c engine.Put) (answer, error) {
	drafts, latest, opened := make([]draft, 0, len(c.Tickets)), make(map[string]*draft, len(c.Tickets)), 0
	var refused []engine.Refusal
	defer func() { b.Terse = false }()
	for i, patch := range c.Tickets {
		b.Terse = len(refused) >= maxSuggestions
		before := latest[patch.ID]
		if before == nil {
			before = new(b.current(patch.ID))
		}
		d, err := b.plan(*before, patch)
		if refusal, ok := errors.AsType[*engine.Error](cmp.Or(err, b.checkRoom(opened+d.opens()))); ok {
			if !c.Partial {
				return nil, engine.Within(fmt.Sprintf("tickets[%d]", i), refusal)
			}
			refused = append(refused, engine.Refusal{Index: i, ID: show.Clip(patch.ID), Field: refusal.Field, Message: refusal.Message})
			continue
		}
		drafts, opened = append(drafts, d), opened+d.opens()
		latest[patch.ID] = cmp.Or(d.triaged, &drafts[len(drafts)-1])
	}
	b.events = slices.Grow(b.events, 2*len(drafts))
	items := make([]*item, len(drafts))
	for i := range drafts {
		items[i] = b.write(&drafts[i])
	}
	return b.answerWithAll(items, refused), nil
}

func (d *draft) opens() int {
	if d.Open && !d.wasOpen {
		return 1
	}
	return 0
}

func (b *Board) checkRoom(opened int) error {
	if opened > 0 && b.Totals().Open+opened > engine.MaxOpenItems {
		return engine.Errorf(engine.TooLarge, "", "the workspace is at its limit of 1,000,000 open items")
	}
	return nil
}

// write puts a draft on the board. It copies only what a patch sets, since writing an earlier draft
// may have changed the rest.
func (b *Board) write(d *draft) *item {
	it := b.tickets[d.id]
	if d.stale {
		return it
	}
	if it == nil {
		it = b.addTicket(d.id)
		it.pending.added = true
	}
	if !d.exists {
		it.State, it.arriving = State{Attached: it.Attached, Arrival: b.seq + 1}, d.Open
	}
	if it.Version != d.Version || it.Source != d.Source || it.Link != d.Link {
		it.Version, it.Source, it.Link = d.Version, d.Source, d.Link
		b.save(it)
	}
	if d.changed {
		b.rewrite(it, d)
	}
	if d.triaged != nil {
		b.rewrite(it, d.triaged)
	}
	if b.touch(it) && !d.changed && d.triaged == nil {
		b.emit(it, engine.Event{Kind: engine.EventUpdated, Changes: &engine.Ticket{}})
	}
	b.reviewAll(it)
	return it
}

func (b *Board) rewrite(it *item, d *draft) {
	it.Type, it.Group, it.Status, it.Priority = d.Type, d.Group, d.Status, d.Priority
	it.Locked, it.Test, it.Weight, it.CreatedAt = d.Locked, d.Test, d.Weight, d.CreatedAt
	it.pending.body, it.body = it.pending.body || it.body != d.body, d.body
	b.changed(it)

	var actor string // the sender, unless set
	if d.how == engine.HowTriage {
		actor = engine.System
	}
	if d.exists {
		it.updated = true
		b.emit(it, engine.Event{Kind: engine.EventUpdated, Actor: actor, How: d.how, Changes: new(d.changes)})
	} else {
		it.Open = d.Open
		b.emit(it, engine.Event{Kind: engine.EventCreated, Changes: new(d.changes)})
	}
	if d.Open && !it.Open {
		b.reopen(it)
	}
	b.readValues(it)
	for _, stage := range it.stages {
		if stage.Open {
			stage.updated = true
			b.readValues(stage)
			b.changed(stage)
		}
	}
	if p := b.people[engine.Fold(d.Assignee)]; d.changes.Assignee.Given && p != nil {
		b.assignTo(it, p, engine.Event{Actor: actor, How: engine.HowManual})
	} else if d.changes.Assignee.Given && it.Assignee != "" {
		b.changeHolder(it, engine.Event{How: engine.HowManual})
	}
	if !d.Open && (it.Open || !d.exists) {
		b.closeTicket(it, engine.Event{Kind: engine.EventClosed})
	}
}

// reopen keeps a ticket's holder, unless that is an agent or someone who has left. Its SLAs start afresh.
func (b *Board) reopen(it *item) {
	it.Open, it.ClosedAt, it.Clocks = true, 0, nil
	b.changed(it)
	b.emit(it, engine.Event{Kind: engine.EventReopened, Assignee: it.Assignee})
	if p := b.people[engine.Fold(it.Assignee)]; it.held() && (p == nil || p.ID != it.Assignee || !p.Active) {
		b.changeHolder(it, engine.Event{Actor: engine.System, How: engine.HowWithdrawn})
	}
}

func (b *Board) closeTicket(it *item, e engine.Event) {
	for _, stage := range it.stages {
		if stage.Open {
			stage.Status = engine.StageCancelled
			b.close(stage, engine.Event{Kind: engine.EventCancelled, Actor: engine.System, Note: "its ticket was " + string(e.Kind)})
		}
	}
	b.close(it, e)
}

// close ends an item's life. It keeps its holder, as the record of who did it.
func (b *Board) close(it *item, e engine.Event) {
	if e.Kind == engine.EventClosed || e.Kind == engine.EventCompleted {
		b.startWrapUp(it)
	}
	b.unplace(it)
	b.endOffer(it, engine.Event{Actor: engine.System, How: engine.HowWithdrawn})
	e.Assignee, e.Agent, e.Since, e.Waited = it.Assignee, it.Agent, it.HeldSince.Time(), b.waitSoFar(it)
	if it.Open { // a closed ticket can still be deleted
		e.Met = it.slaIDs(false)
	}
	it.Open, it.ClosedAt, it.values, it.cover = false, cmp.Or(it.ClosedAt, b.now), nil, nil
	it.stopWaiting()
	it.endHold(true)
	b.changed(it)
	b.emit(it, e)
}

func (b *Board) deleteTicket(c engine.Delete) (answer, error) {
	it := b.tickets[c.Ticket]
	switch {
	case it != nil && it.supersedes(c.Version):
		return b.answerWith(it), nil
	case (it == nil || it.Deleted) && (!c.Version.Has() || validate.ID("id", c.Ticket, engine.MaxIDBytes) != nil):
		return nil, noTicket(c.Ticket)
	case it == nil: // the delete arrived before the create, which must then do nothing
		it = b.addTicket(c.Ticket)
		it.pending.added, it.Deleted = true, true
	case b.followed(it.Link):
		return nil, onlyInTracker(it.id, "", "delete")
	}
	if c.Version.Has() {
		it.Version = new(c.Version.Value)
	}
	b.erase(it, engine.Event{Kind: engine.EventDeleted})
	return b.answerWith(it), nil
}

// erase leaves of a ticket only what marks it as deleted.
func (b *Board) erase(it *item, e engine.Event) {
	if !it.Deleted {
		b.closeTicket(it, e)
	}
	b.forgetMemosOf(it)
	it.Deleted, it.Extra, it.Clocks, it.Link, it.body, it.pending.body = true, nil, nil, nil, &Body{}, true
	b.save(it)
}
