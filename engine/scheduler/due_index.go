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

func (b *Board) indexDue(it *item) {
	due := b.dueAt(it)
	if due == never {
		return
	}
	it.due = due
	b.byDue.Set(dueEntry{due, it})
	for _, c := range it.Clocks {
		if c.Since != 0 && c.Breached != 0 && b.dueOf(c, it) <= c.Breached {
			it.risk = &b.totals.Overdue
		} else if c.Since != 0 && c.Breached == 0 && c.Warned && it.risk == nil {
			it.risk = &b.totals.AtRisk
		}
	}
	if it.risk != nil {
		*it.risk++
	}
}

func (b *Board) unindexDue(it *item) {
	if it.due != 0 {
		b.byDue.Delete(dueEntry{it.due, it})
	}
	if it.risk != nil {
		*it.risk--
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
