package scheduler

import (
	"github.com/allot/allot/engine"
)

// offer reserves room for the item until the person answers. It counts as their turn, and the item keeps waiting.
func (b *Board) offer(it *item, p *person, r *rule, e engine.Event) {
	x := it.extra()
	x.Offered, x.OfferUntil, x.AskAgain = p.ID, b.now.add(r.Offer), 0
	it.Rule, it.Reason = r.ID, ""
	e.Kind, e.Person, e.Waited = engine.EventOffered, p.ID, b.waitSoFar(it)
	b.takeTurn(p, b.emit(it, e))
	b.changed(it)
}

// endOffer logs that the item's offer, if it has one, was not accepted.
func (b *Board) endOffer(it *item, e engine.Event) {
	if x := it.peek(); x.Offered != "" {
		e.Kind, e.Person, e.Rule = engine.EventPassed, x.Offered, it.Rule
		x.Offered, x.OfferUntil, it.Rule = "", 0, ""
		x.dropMails(engine.EventOffered)
		if len(x.Asked) > 0 {
			x.AskAgain = b.now.add(b.offerTime(e.Rule))
		}
		b.emit(it, e)
		b.changed(it)
	}
}

func (b *Board) offerTime(rule string) engine.Duration {
	if r := b.ruleOf[engine.Fold(rule)]; r != nil {
		return r.Offer
	}
	return 0
}

// passOffer ends an offer that was declined or timed out, so that the next person gets one. Once everyone who can
// take the item has let it pass, it waits for the length of an offer and they are all asked again.
func (b *Board) passOffer(it *item, e engine.Event) {
	it.Extra.Asked = append(it.Extra.Asked, it.Extra.Offered)
	b.endOffer(it, e)
}

func offerFilter(b *Board, l *lane, f *filter) { b.requireNotAmong(l, f, l.asked) }

func offerDue(_ *Board, it *item) Instant { return it.peek().OfferUntil }

func expireOffer(b *Board, it *item) {
	b.passOffer(it, engine.Event{Actor: engine.System, How: engine.HowTimedOut})
}

func askAgainDue(_ *Board, it *item) Instant { return it.peek().AskAgain }

func askAgain(_ *Board, it *item) { it.Extra.Asked, it.Extra.AskAgain = nil, 0 }

// checkOffer withdraws an offer that its rule would no longer make. The item is not placed.
func (b *Board) checkOffer(it *item) {
	if offered := it.peek().Offered; offered != "" {
		r, p := b.assigningRule(it), b.people[engine.Fold(offered)]
		if r == nil || r.Offer == 0 || p == nil || b.trialPlace(r, it).lane.failed(p, "", membership|qualification|availability) != nil {
			b.endOffer(it, engine.Event{Actor: engine.System, How: engine.HowWithdrawn})
		}
	}
}

func (b *Board) respond(c engine.Respond) (answer, error) {
	it, err := b.findOpen(c.Ref)
	if err != nil {
		return nil, err
	}
	offered := it.peek().Offered
	p, err := b.person("person", c.Person)
	switch {
	case offered == "":
		return nil, engine.Errorf(engine.Conflict, "", "%s is not on offer", c.Ref)
	case err != nil:
		return nil, err
	case p.ID != offered:
		return nil, engine.Errorf(engine.Conflict, "", "%s is not on offer to %s", c.Ref, p.ID)
	case c.Accept:
		it.Extra.Offered, it.Extra.OfferUntil = "", 0
		b.assignTo(it, p, engine.Event{How: engine.HowAuto, Rule: it.Rule, Pick: b.ruleOf[engine.Fold(it.Rule)].pick, Note: c.Note})
	default:
		b.passOffer(it, engine.Event{How: engine.HowDeclined, Note: c.Note})
	}
	b.review(it)
	return b.answerWith(it), nil
}
