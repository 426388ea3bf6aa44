package scheduler

import (
	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
)

// dueEntry is an item with a running SLA, in the index of those by when their time is up.
type dueEntry struct {
	at   Instant
	item *item
}

func newDueIndex() *btree.BTreeG[dueEntry] {
	return btree.NewBTreeGOptions(func(a, b dueEntry) bool {
		return a.at < b.at || a.at == b.at && a.item.Arrival < b.item.Arrival
	}, btree.Options{NoLocks: true})
}

// indexDue returns when the item will next become at risk or overdue. That can be after its warning and its breach
// were logged, if its due field has moved since.
func (b *Board) indexDue(it *item) (next Instant) {
	due := b.dueAt(it)
	if due == never {
		return never
	}
	it.due = due
	b.byDue.Set(dueEntry{due, it})
	warns := never
	for _, c := range it.Clocks {
		warns = min(warns, b.warningOf(c, it))
	}
	switch {
	case due <= b.now:
		it.risk, next = totalOverdue, never
	case warns <= b.now:
		it.risk, next = totalAtRisk, due
	default:
		return min(warns, due)
	}
	b.totals[it.risk]++
	return next
}

func (b *Board) unindexDue(it *item) {
	if it.due != 0 {
		b.byDue.Delete(dueEntry{it.due, it})
	}
	if it.risk != 0 {
		b.totals[it.risk]--
	}
}

// Due returns a page of the items that have a running SLA, the soonest first, and how many there are in all.
func (b *Board) Due(offset, limit int) (page []engine.Ref, total int) {
	for i := offset; i < b.byDue.Len() && len(page) < limit; i++ {
		entry, _ := b.byDue.GetAt(i)
		page = append(page, entry.item.ref())
	}
	return page, b.byDue.Len()
}
