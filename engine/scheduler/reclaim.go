package scheduler

import (
	"cmp"
	"fmt"

	"github.com/allot/allot/engine"
)

// reclaiming returns the rule that would take the item back from its holder, or nil.
func (b *Board) reclaiming(it *item) *rule {
	if r := b.ruleOf[engine.Fold(it.Rule)]; it.Assignee != "" && r != nil && r.Reclaim != nil {
		return b.assigningRule(it)
	}
	return nil
}

// checkHolder starts or stops the clock of an unavailable holder.
func (b *Board) checkHolder(it *item) {
	r := b.reclaiming(it)
	away := r != nil && r.Reclaim.Unavailable > 0 &&
		b.trialPlace(r, it).lane.failed(b.people[engine.Fold(it.Assignee)], "", membership|availability) != nil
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

func untouchedDue(r *engine.Reclaim, it *item) Instant {
	if r.Untouched == 0 {
		return never
	}
	return cmp.Or(it.peek().TouchedAt, it.HeldSince).add(r.Untouched)
}

func unavailableDue(r *engine.Reclaim, it *item) Instant {
	if it.peek().Unavailable == 0 {
		return never
	}
	return it.Extra.Unavailable.add(r.Unavailable)
}

func reclaimDue(b *Board, it *item) Instant {
	if r := b.reclaiming(it); r != nil {
		return min(untouchedDue(r.Reclaim, it), unavailableDue(r.Reclaim, it))
	}
	return 0
}

// reclaim returns the item to the queue for someone else. A holder who left it untouched does not
// get it again until another has. One who was only unavailable may, after as long again, or the
// work of a small team would be stranded by every night off.
func reclaim(b *Board, it *item) {
	r, holder, until := b.reclaiming(it), it.Assignee, Instant(0)
	note := fmt.Sprintf("it had no update for %s", r.Reclaim.Untouched)
	if unavailableDue(r.Reclaim, it) <= untouchedDue(r.Reclaim, it) {
		note, until = fmt.Sprintf("%s was unavailable for %s", holder, r.Reclaim.Unavailable), b.now.add(r.Reclaim.Unavailable)
	}
	b.changeHolder(it, engine.Event{Actor: engine.System, How: engine.HowReclaimed, Rule: r.ID, Note: note})
	it.extra().TakenFrom, it.extra().TakenFromUntil = holder, until
}

func takenBackFilter(b *Board, l *lane, f *filter) { b.requireNotAmong(l, f, l.takenFrom) }

func takenFromDue(_ *Board, it *item) Instant { return it.peek().TakenFromUntil }

func forgetTakenFrom(_ *Board, it *item) { it.Extra.TakenFrom, it.Extra.TakenFromUntil = "", 0 }
