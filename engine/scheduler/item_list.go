package scheduler

// itemList is a linked list through the items themselves, which takes less memory than any other set of them.
type itemList struct{ first *item }

// listEntry is an item's place in a list. from is whatever points to the item.
type listEntry struct {
	next *item
	from **item
}

func (l *itemList) add(it *item) {
	if it.listEntry = (listEntry{l.first, &l.first}); l.first != nil {
		l.first.from = &it.next
	}
	l.first = it
}

func (e listEntry) remove() {
	if *e.from = e.next; e.next != nil {
		e.next.from = e.from
	}
}

func (l *itemList) all(yield func(*item) bool) {
	for it := l.first; it != nil && yield(it); {
		it = it.next
	}
}
