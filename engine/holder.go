package engine

import (
	"cmp"
	"slices"
)

// changeHolder ends the item's hold, offer or wait, and logs the one event of the change. The event
// names the new holder, if there is one. The caller reviews the item afterwards.
func (b *Board) changeHolder(it *item, e Event) int64 {
	b.unplace(it)
	b.endOffer(it, Event{How: HowWithdrawn, Actor: e.Actor})
	e.Previous, e.Since, e.Waited = cmp.Or(it.Assignee, it.Agent), it.HeldSince.Time(), b.waitSoFar(it)
	it.stopWaiting()
	if x := it.Extra; x != nil {
		x.Call, x.CallUntil, x.TakenFrom, x.TakenFromUntil, x.TouchedAt, x.Unavailable = 0, 0, "", 0, 0, 0
	}
	it.Assignee, it.Agent, it.Rule, it.HeldSince = e.Assignee, e.Agent, "", 0
	e.Kind = EventUnassigned
	if it.held() {
		e.Kind, it.Rule, it.HeldSince = EventAssigned, e.Rule, b.now
	}
	b.changed(it)
	return b.emit(it, e)
}

// hand gives the item to a person, which takes their turn.
func (b *Board) hand(it *item, p *person, e Event) {
	if ticket := it.ticket; !slices.Contains(ticket.Subscribers, p.ID) {
		ticket.Subscribers = append(slices.Clip(ticket.Subscribers), p.ID)
		b.save(ticket)
	}
	e.Assignee = p.ID
	p.Turn = b.changeHolder(it, e)
	b.savePerson(p)
	b.remember(it, p)
	b.noteStageHolder(it, p)
}

func (c Override) needs(*Board) Needs { return needsTicket(c.Ref.Ticket) }

func (c Override) run(b *Board) (func() Result, error) {
	it, err := b.findOpen(c.Ref)
	if err = cmp.Or(err, checkText("note", c.Note)); err != nil {
		return nil, err
	}
	event := Event{How: HowOverride, Note: c.Note}
	if c.Assignee == "" {
		b.returnToQueue(it, event)
		return b.answerWith(it), nil
	}
	p, err := b.person("assignee", c.Assignee)
	switch {
	case err != nil:
		return nil, err
	case !p.Active:
		return nil, invalid("assignee", "%s is not active", p.ID)
	case p.ID != it.Assignee:
		b.unplace(it) // so that an offer of it does not count against them
		event.Overridden = b.overridden(it, p)
		b.hand(it, p, event)
		b.review(it)
	}
	return b.answerWith(it), nil
}

func (b *Board) returnToQueue(it *item, e Event) {
	switch {
	case it.Agent != "":
		b.takeFromAgent(it, e)
	case it.Assignee != "":
		b.changeHolder(it, e)
	case it.peek().Offered != "":
		b.endOffer(it, e)
	case it.peek().TakenFrom != "":
		forgetTakenFrom(b, it)
		b.changed(it)
	}
	b.review(it)
}

// overridden lists the filters that would keep the item from the person, under the covering rule
// that has the fewest such.
func (b *Board) overridden(it *item, p *person) (fewest []string) {
	for i, r := range b.covering(it) {
		var failed []string
		place := b.trial(r, it)
		for _, t := range place.lane.tests {
			if !t.passes(p, place.key) {
				failed = append(failed, t.filter.name)
			}
		}
		if failed = slices.Compact(failed); i == 0 || len(failed) < len(fewest) {
			fewest = failed
		}
	}
	return fewest
}

func (Release) needs(*Board) Needs { return Needs{} }

func (c Release) run(b *Board) (func() Result, error) {
	p, err := b.subject(c.Person)
	if err = cmp.Or(err, checkText("note", c.Note)); err != nil {
		return nil, err
	}
	items := p.items()
	for _, it := range items {
		if it.Assignee != "" {
			b.changeHolder(it, Event{How: HowReleased, Note: c.Note})
		} else {
			b.endOffer(it, Event{How: HowReleased, Note: c.Note})
		}
		it.extra().TakenFrom = p.ID
		b.review(it)
	}
	return b.answerWithAll(items, nil), nil
}

func (c AsHolder) needs(b *Board) Needs {
	needs := c.Command.needs(b)
	needs.Tickets = append(needs.Tickets, c.Ref.Ticket)
	return needs
}

func (c AsHolder) run(b *Board) (func() Result, error) {
	it, err := b.find(c.Ref)
	if err != nil {
		return nil, err
	}
	if it.Assignee == "" || Fold(it.Assignee) != Fold(c.Person) {
		return nil, Errorf(Forbidden, "", "%s is not held by %s", c.Ref, c.Person)
	}
	return c.Command.run(b)
}
