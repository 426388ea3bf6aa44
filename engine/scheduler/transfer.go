package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

func (b *Board) transfer(c engine.Transfer) (answer, error) {
	it, err := b.findOpen(c.Ref)
	if err == nil && c.Person != "" {
		_, err = b.person("person", c.Person)
	}
	event := engine.Event{How: engine.HowTransfer, Note: c.Note}
	switch {
	case err != nil:
	case c.Person != "" && engine.Fold(c.Person) != engine.Fold(it.Assignee):
		err = engine.Errorf(engine.Conflict, "", "%s is not held by %s", c.Ref, c.Person)
	case !it.held():
		err = engine.Errorf(engine.Conflict, "", "%s has no holder to pass it on; override it, or change its group", c.Ref)
	case c.To != "":
		err = b.transferTo(it, c.To, event)
	case c.Group != "":
		err = b.transferToGroup(it, c.Group, event)
	default:
		b.handBack(it, event)
		b.review(it)
	}
	if err != nil {
		return nil, err
	}
	return b.answerWith(it), nil
}

// handBack returns an item to its queue, for someone other than its holder.
func (b *Board) handBack(it *item, e engine.Event) {
	if holder := it.Assignee; holder != "" {
		b.changeHolder(it, e)
		it.extra().Released = []string{holder}
	} else {
		b.takeFromAgent(it, e)
	}
}

func (b *Board) transferToGroup(it *item, group string, e engine.Event) error {
	group, err := b.Group("group", group)
	if err != nil {
		return err
	}
	d, err := b.plan(b.current(it.id), engine.Ticket{ID: it.id, Group: engine.Set(group)})
	if err != nil {
		return err
	}
	b.handBack(it, e)
	d.how = engine.HowTransfer
	b.write(&d)
	return nil
}

func (b *Board) transferTo(it *item, id string, e engine.Event) error {
	p, err := b.person("to", id)
	switch {
	case err != nil:
		return err
	case p.ID == it.Assignee:
		return invalid("to", "%s holds it already", p.ID)
	}
	r, err := b.ruleForTransfer(it, p)
	if err != nil {
		return err
	}
	if it.Agent != "" {
		it.extra().Failed = append(it.extra().Failed, it.Agent)
	}
	if r != nil {
		e.Rule = r.ID // it then counts as that rule's assignment, so passing an item on is no way round reclaim
	}
	if b.assignTo(it, p, e); r != nil {
		b.tellHolder(it, r)
	}
	b.review(it)
	return nil
}

// ruleForTransfer returns the first rule that could give the item to the person now, or nil if none covers it.
// A refusal names the filter of the rule under which they come nearest. It says no more, since members read it too.
func (b *Board) ruleForTransfer(it *item, p *person) (*rule, error) {
	var refusal error
	if !p.Active {
		refusal = invalid("to", "%s is not active", p.ID)
	}
	furthest := -1
	for _, r := range b.rulesOverHeld(it) {
		place := b.trialPlace(r, it)
		failed := place.lane.failed(p, place.key, anyClass&^(restraint|asking))
		if failed == nil {
			return r, nil
		}
		if position := slices.Index(chain, failed.filter); position > furthest {
			furthest = position
			refusal = engine.Errorf(engine.Conflict, "to", "%s cannot take it now: the %s filter of rule %q leaves them out (%s)",
				p.ID, failed.filter.name, r.ID, failed.filter.reason)
		}
	}
	return nil, refusal
}
