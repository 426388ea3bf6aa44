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

func (e listEntry) leaveList() {
	if *e.from = e.next; e.next != nil {
		e.next.from = e.from
	}
}

func (l *itemList) all(yield func(*item) bool) {
	for it := l.first; it != nil && yield(it); {
		it = it.next
	}
}

// itemSets has a set of items for each of some keys. None is empty.
type itemSets map[string]map[*item]bool

func (s itemSets) add(key string, it *item) {
	if s[key] == nil {
		s[key] = map[*item]bool{}
	}
	s[key][it] = true
}

func (s itemSets) remove(keys []string, it *item) {
	for _, key := range keys {
		if delete(s[key], it); len(s[key]) == 0 {
			delete(s, key)
		}
	}
}
