package scheduler

import (
	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
)

// UnqueuedReasons are why an item can wait and yet stand in no queue.
var UnqueuedReasons = []engine.Reason{engine.ReasonOffered, engine.ReasonNotYet}

func (b *Board) unqueued(reason engine.Reason) *btree.BTreeG[dueEntry] {
	if reason == engine.ReasonOffered {
		return b.offered
	}
	return b.notYet
}

// indexUnqueued is called once an item has joined whichever queues it belongs in.
func (b *Board) indexUnqueued(it *item) {
	if it.total == totalWaiting && len(it.places) == 0 {
		it.began, it.rarely().unqueuedIn = it.WaitingSince, b.unqueued(b.reason(it))
		it.rare.unqueuedIn.Set(dueEntry{it.began, it})
	}
}

// Unqueued returns a page of the items that wait for one of UnqueuedReasons, the longest wait first, and how many
// there are in all.
func (b *Board) Unqueued(reason engine.Reason, offset, limit int) (page []engine.Ref, total int) {
	items := b.unqueued(reason)
	for i := offset; i < items.Len() && len(page) < limit; i++ {
		entry, _ := items.GetAt(i)
		page = append(page, entry.item.ref())
	}
	return page, items.Len()
}

// Backlog sums up all that Totals counts as waiting: the board's Queues, and what waits outside them.
func (b *Board) Backlog(queues []engine.Queue) engine.Queue {
	parts := []engine.Queue{sumUp(queues)}
	for _, reason := range UnqueuedReasons {
		items := b.unqueued(reason)
		if oldest, ok := items.Min(); ok {
			parts = append(parts, engine.Queue{Oldest: oldest.at.Time(), Reasons: map[string]int{string(reason): items.Len()}})
		}
	}
	return sumUp(parts)
}
