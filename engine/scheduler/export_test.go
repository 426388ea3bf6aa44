package scheduler

import "github.com/allot/allot/engine"

// ActAsIfLarge has a board of a few people and lanes decide in the ways that one with many does.
func (b *Board) ActAsIfLarge() { b.manyFreed, b.fewLanes = 1, 1 }

// ForgetReasons makes the next call of Queues work out every reason afresh.
func (b *Board) ForgetReasons() {
	for _, r := range b.rules {
		r.census = nil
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
