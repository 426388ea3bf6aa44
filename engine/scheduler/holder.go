package scheduler

import (
	"cmp"
	"slices"

	"github.com/allot/allot/engine"
)

// changeHolder ends the item's hold, offer or wait, and logs the one event of the change. The event
// names the new holder, if there is one. The caller reviews the item afterwards.
func (b *Board) changeHolder(it *item, e engine.Event) int64 {
	b.unplace(it)
	b.endOffer(it, engine.Event{How: engine.HowWithdrawn, Actor: e.Actor})
	e.Previous, e.Since, e.Waited = cmp.Or(it.Assignee, it.Agent), it.HeldSince.Time(), b.waitSoFar(it)
	it.stopWaiting()
	it.endHold(false)
	if it.Extra != nil && (e.How == engine.HowManual || e.How == engine.HowOverride) {
		it.Extra.rotation = rotation{}
	}
	it.Assignee, it.Agent, it.Rule, it.HeldSince = e.Assignee, e.Agent, "", 0
	e.Kind = engine.EventUnassigned
	if it.held() {
		e.Kind, it.Rule, it.HeldSince = engine.EventAssigned, e.Rule, b.now
	}
	b.changed(it)
	return b.emit(it, e)
}

// assignTo gives the item to a person, and moves them to the back of the round-robin order.
func (b *Board) assignTo(it *item, p *person, e engine.Event) {
	if ticket := it.ticket; !slices.Contains(ticket.Subscribers, p.ID) {
		ticket.Subscribers = append(slices.Clip(ticket.Subscribers), p.ID)
		b.save(ticket)
	}
	e.Assignee = p.ID
	b.takeTurn(p, b.changeHolder(it, e))
	b.updateMemos(it, p)
	b.noteStageHolder(it, p)
}

func (b *Board) override(c engine.Override) (answer, error) {
	it, err := b.findOpen(c.Ref)
	if err != nil {
		return nil, err
	}
	event := engine.Event{How: engine.HowOverride, Note: c.Note}
	if c.Agent != "" {
		return b.overrideToAgent(it, c.Agent, event)
	}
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
		b.assignTo(it, p, event)
		b.noteGuest(it, p)
		b.review(it)
	}
	return b.answerWith(it), nil
}

func (b *Board) returnToQueue(it *item, e engine.Event) {
	switch {
	case it.Agent != "":
		b.takeFromAgent(it, e)
	case it.Assignee != "":
		b.changeHolder(it, e)
	case it.peek().Offered != "":
		b.endOffer(it, e)
	case it.peek().barred() != "":
		it.Extra.liftBars()
		b.changed(it)
	}
	b.review(it)
}

// overridden lists the filters that would keep the item from the person, under the covering rule
// that has the fewest such.
func (b *Board) overridden(it *item, p *person) (fewest []string) {
	for i, r := range b.covering(it) {
		var failed []string
		place := b.trialPlace(r, it)
		for _, pred := range place.lane.filters() {
			if pred.filter.class != asking && !pred.passes(p, place.key) {
				failed = append(failed, pred.filter.name)
			}
		}
		if failed = slices.Compact(failed); i == 0 || len(failed) < len(fewest) {
			fewest = failed
		}
	}
	return fewest
}

func (b *Board) release(c engine.Release) (answer, error) {
	p, err := b.findPerson(c.Person)
	if err != nil {
		return nil, err
	}
	items := p.items()
	for _, it := range items {
		if it.Assignee != "" {
			b.changeHolder(it, engine.Event{How: engine.HowReleased, Note: c.Note})
		} else {
			b.endOffer(it, engine.Event{How: engine.HowReleased, Note: c.Note})
		}
		it.extra().Released, it.extra().DeputyOf = append(it.extra().Released, p.ID), p.ID
		b.review(it)
	}
	return b.answerWithAll(items, nil), nil
}

func (b *Board) asHolder(c AsHolder) (answer, error) {
	it, err := b.find(c.Ref)
	if err != nil {
		return nil, err
	}
	if it.Assignee == "" || engine.Fold(it.Assignee) != engine.Fold(c.Person) {
		return nil, engine.Errorf(engine.Forbidden, "", "%s is not held by %s", c.Ref, c.Person)
	}
	return b.run(c.Command)
}

// AsHolder runs a command about the same ticket only if Person holds the item.
type AsHolder struct {
	Person string `json:"person"`
	engine.Ref
	Command engine.Command `json:"command"`
}

func (c AsHolder) Name() string { return c.Command.Name() + " as holder" }
func (c AsHolder) Check() error { return c.Command.Check() }
