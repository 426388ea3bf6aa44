package scheduler

import (
	"fmt"
	"slices"

	"github.com/allot/allot/engine"
)

// ActAsIfLarge has a board of a few people and lanes decide in the ways that one with many does.
func (b *Board) ActAsIfLarge() { b.manyFreed, b.fewLanes, b.lanesAtOnce = 1, 1, 1 }

// ForgetReasons makes the board work out every reason afresh.
func (b *Board) ForgetReasons() {
	for _, r := range b.rules {
		r.censuses = [purposes]*census{}
	}
}

// Unmailed returns the waiting items of which someone should have been told by now.
func (b *Board) Unmailed() (refs []engine.Ref) {
	for it := range b.openItems {
		if it.WaitingSince != 0 && it.peek().Offered == "" && len(b.dueRecipients(it, false)) > 0 && !b.isMailHeld(it) {
			refs = append(refs, it.ref())
		}
	}
	return refs
}

// Index spells out where each open item stands, and when each item and person is next looked at.
func (b *Board) Index() (lines []string) {
	next := func(t *timer) Instant {
		if t == nil {
			return never
		}
		return t.at
	}
	for it := range b.openItems {
		line := fmt.Sprint(it.ref(), it.total, it.risk, it.due, next(it.timer), b.reason(it), it.isUnwritten())
		for _, r := range b.covering(it) {
			line += fmt.Sprint(" ", r.ID, r == b.rules[r.index])
		}
		for _, place := range it.places {
			line += fmt.Sprintf(" %s %x %s", place.lane.rule.ID, place.key, b.funnelOf(it))
		}
		lines = append(lines, line)
	}
	for _, p := range b.people {
		line := fmt.Sprint(p.ID, next(p.timer), b.load.of(p))
		for _, r := range b.rules {
			line += fmt.Sprint(" ", r.load.of(p), r.paced.Test(p.bit))
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	uncounted := b.heavyLanes // which itself can differ, as a lane may still name someone who was removed
	for _, r := range b.rules {
		uncounted -= len(r.heavy)
	}
	return append(lines, fmt.Sprint(uncounted, len(b.timers), b.byDue.Len(), len(b.digests), len(b.mailsTo), len(b.watchers)))
}

// ReviewEverything reviews every open item, settles, and returns the items that this changes.
func (b *Board) ReviewEverything() []Record {
	b.reviewEach(slices.Collect(b.openItems))
	b.settle()
	return b.Flush().Items
}

// Changes counts how often an item was placed or taken out of the index, or a person's status updated.
func (b *Board) Changes() int { return b.changes }
