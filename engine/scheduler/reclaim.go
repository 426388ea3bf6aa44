package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/allot/allot/engine"
)

// rulesOverHeld returns the rules that have a say about an item that someone holds. One with an after covers only
// what has waited, so it has a say about what it assigned, and about what no other rule covers.
func (b *Board) rulesOverHeld(it *item) []*rule {
	rules, waits := b.covering(it), func(r *rule) bool { return r.After > 0 && r.ID != it.Rule }
	if slices.ContainsFunc(rules, waits) {
		if others := slices.DeleteFunc(slices.Clone(rules), waits); len(others) > 0 {
			return others
		}
	}
	return rules
}

// reclaiming returns the rule that would take the item back from its holder, or nil.
func (b *Board) reclaiming(it *item) *rule {
	if !b.reclaims || it.Assignee == "" || b.exempt(it) != "" {
		return nil
	}
	for _, r := range b.rulesOverHeld(it) {
		if r.Reclaim != nil {
			return r
		}
	}
	return nil
}

// drawsOn reports whether a person passes the rule's group filter for an item.
func (b *Board) drawsOn(r *rule, it *item, p *person) bool {
	if len(r.Groups) > 0 && !slices.Contains(r.Groups, it.ticket.Group) {
		return false
	}
	if r.usesOwnGroup() {
		return b.members(it.ticket.Group).Test(p.bit)
	}
	return r.pool.passes(p, "")
}

// broughtIn reports whether the rule that assigned an item still draws on its holder. That keeps someone whom
// from_groups brought in from counting as an outsider.
func (b *Board) broughtIn(it *item, p *person) bool {
	r := b.ruleOf[engine.Fold(it.Rule)]
	return r != nil && b.drawsOn(r, it, p)
}

// checkHolder starts or stops the clock of an unavailable holder.
func (b *Board) checkHolder(it *item) {
	away := false
	if r := b.reclaiming(it); r != nil && r.Reclaim.Unavailable > 0 && it.Rule != "" {
		p := b.people[engine.Fold(it.Assignee)]
		away = !b.drawsOn(r, it, p) && !b.broughtIn(it, p) || b.plainLane(r).failed(p, "", availability) != nil
	}
	if away == (it.peek().Unavailable != 0) {
		return
	}
	if it.extra().Unavailable = 0; away {
		it.Extra.Unavailable = b.now
	}
	b.save(it)
}

// touch notes an update of a ticket and its open stages. It reports whether that postpones a reclaim.
func (b *Board) touch(ticket *item) (matters bool) {
	touch := func(it *item) {
		if it.Open && it.Assignee != "" && it.Rule != "" {
			r := b.reclaiming(it)
			matters = matters || r != nil && r.Reclaim.Untouched > 0
			it.extra().TouchedAt = b.now
			b.save(it)
		}
	}
	touch(ticket)
	for _, stage := range ticket.stages {
		touch(stage)
	}
	return matters
}

// reclaimTimes returns when each part of a rule's reclaim takes an item back.
func (b *Board) reclaimTimes(r *rule, it *item) (absent, unavailable, untouched Instant) {
	absent, unavailable, untouched = never, never, never
	if r.Reclaim.Absent > 0 {
		if since := b.people[engine.Fold(it.Assignee)].AbsentSince; since != 0 {
			absent = since.add(r.Reclaim.Absent)
		}
	}
	if since := it.peek().Unavailable; since != 0 {
		unavailable = since.add(r.Reclaim.Unavailable)
	}
	if r.Reclaim.Untouched != 0 && it.Rule != "" {
		untouched = cmp.Or(it.peek().TouchedAt, it.HeldSince).addOpen(r.hours, r.Reclaim.Untouched)
	}
	return absent, unavailable, untouched
}

func reclaimDue(b *Board, it *item) Instant {
	if r := b.reclaiming(it); r != nil {
		absent, unavailable, untouched := b.reclaimTimes(r, it)
		return min(absent, unavailable, untouched)
	}
	return 0
}

// reclaim returns the item to the queue for someone else. A holder who was only unavailable may have it
// after as long again, or the work of a small team would be stranded by every night off.
func reclaim(b *Board, it *item) {
	r, holder := b.reclaiming(it), it.Assignee
	switch absent, unavailable, untouched := b.reclaimTimes(r, it); min(absent, unavailable, untouched) {
	case absent:
		b.takeBack(it, engine.Event{Rule: r.ID, Note: fmt.Sprintf("%s was absent for %s", holder, r.Reclaim.Absent)})
	case unavailable:
		b.takeBack(it, engine.Event{Rule: r.ID, Note: fmt.Sprintf("%s was unavailable for %s", holder, r.Reclaim.Unavailable)})
		it.Extra.TakenFrom, it.Extra.TakenFromUntil = holder, b.now.add(r.Reclaim.Unavailable)
	default:
		b.passRound(it, engine.Event{Rule: r.ID, Note: fmt.Sprintf("it had no update for %s", r.Reclaim.Untouched)}, r.Reclaim.Untouched)
	}
}

func (b *Board) takeBack(it *item, e engine.Event) {
	holder := it.Assignee
	e.Actor, e.How = engine.System, engine.HowReclaimed
	b.changeHolder(it, e)
	it.extra().DeputyOf = holder
}
