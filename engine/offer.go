package engine

import "cmp"

// offer holds a slot for the item until the person answers. It takes their turn, and the item's wait goes on.
func (b *Board) offer(it *item, p *person, r *rule, e Event) {
	x := it.extra()
	x.Offered, x.OfferUntil, x.AskAgain = p.ID, b.now.add(r.Offer), 0
	it.Rule, it.Reason = r.ID, ""
	e.Kind, e.Person, e.Waited = EventOffered, p.ID, b.waitSoFar(it)
	p.Turn = b.emit(it, e)
	b.savePerson(p)
	b.changed(it)
}

// endOffer logs that the item's offer, if it has one, was not accepted.
func (b *Board) endOffer(it *item, e Event) {
	if x := it.peek(); x.Offered != "" {
		e.Kind, e.Person, e.Rule = EventPassed, x.Offered, it.Rule
		x.Offered, x.OfferUntil, it.Rule = "", 0, ""
		if len(x.Asked) > 0 {
			x.AskAgain = b.now.add(b.offerTime(e.Rule))
		}
		b.emit(it, e)
		b.changed(it)
	}
}

func (b *Board) offerTime(rule string) Duration {
	if r := b.ruleOf[Fold(rule)]; r != nil {
		return r.Offer
	}
	return 0
}

// passOffer moves the offer on. Once everyone who can take the item has let it pass, it rests for
// the length of an offer, and they are all asked again.
func (b *Board) passOffer(it *item, e Event) {
	it.Extra.Asked = append(it.Extra.Asked, it.Extra.Offered)
	b.endOffer(it, e)
}

func testAsked(b *Board, l *lane, f *filter) { b.testNotAmong(l, f, l.asked) }

func offerDue(_ *Board, it *item) Instant { return it.peek().OfferUntil }
func expireOffer(b *Board, it *item)      { b.passOffer(it, Event{Actor: System, How: HowTimedOut}) }

func askAgainDue(_ *Board, it *item) Instant { return it.peek().AskAgain }
func askAgain(_ *Board, it *item)            { it.Extra.Asked, it.Extra.AskAgain = nil, 0 }

// checkOffer withdraws an offer that its rule would no longer make. The item is not placed.
func (b *Board) checkOffer(it *item) {
	if offered := it.peek().Offered; offered != "" {
		r, p := b.decider(it), b.people[Fold(offered)]
		if r == nil || r.Offer == 0 || p == nil || b.trial(r, it).lane.failed(p, "", membership|qualification|availability) != nil {
			b.endOffer(it, Event{Actor: System, How: HowWithdrawn})
		}
	}
}

func (c Respond) needs(*Board) Needs { return needsTicket(c.Ref.Ticket) }

func (c Respond) run(b *Board) (func() Result, error) {
	it, err := b.findOpen(c.Ref)
	if err = cmp.Or(err, checkText("note", c.Note)); err != nil {
		return nil, err
	}
	offered := it.peek().Offered
	p, err := b.person("person", cmp.Or(c.Person, offered))
	switch {
	case offered == "":
		return nil, Errorf(Conflict, "", "%s is not on offer", c.Ref)
	case err != nil:
		return nil, err
	case p.ID != offered:
		return nil, Errorf(Conflict, "", "%s is not on offer to %s", c.Ref, p.ID)
	case c.Accept:
		it.Extra.Offered, it.Extra.OfferUntil = "", 0
		b.hand(it, p, Event{How: HowAuto, Rule: it.Rule, Pick: b.ruleOf[Fold(it.Rule)].pick, Note: c.Note})
	default:
		b.passOffer(it, Event{How: HowDeclined, Note: c.Note})
	}
	b.review(it)
	return b.answerWith(it), nil
}
