package scheduler

import (
	"sort"

	"github.com/tidwall/btree"
)

// queue is a rule's waiting items, whole and divided into lanes.
type queue struct {
	items      btree.Map[string, *item] // by sort key
	heads      btree.Map[string, head]  // the lanes with items, by the sort key of their first
	byKey      map[laneKey]*lane        // every lane, some empty ones included
	dirtyLanes []*lane                  // those that gained an item since the last settle
	// heavy has the lanes with items that may keep someone's room; see lane.reserves.
	heavy        map[*lane]bool
	reservations reservations
	shortlists   map[shortlistKey]*shortlist
	// These count the lanes that a fallback agent may serve, that have someone untold, and that wait for a preferred person.
	withFallback, withUntold, awaiting int
	// began counts the items by when their wait began.
	began tally
	// Each of censuses is nil until something asks it why the items wait.
	censuses [purposes]*census
	// dropped is set once its rule is removed or replaced. Its items then leave without taking the time to tell it.
	dropped bool
}

// head stands for a lane in its queue. It repeats a little of the lane, so that a search need not visit the lane.
type head struct {
	lane      *lane
	needs     traits
	shortlist *shortlist
}

func (l *lane) head() head { return head{l, l.needs, l.shortlist} }

// lastKey sorts after every sort key.
const lastKey = "\xff"

// spareLanes is how many empty lanes a queue keeps for reuse, since even an item that is assigned at once needs
// one.
const spareLanes = 64

func (b *Board) joinLane(r *rule, key laneKey, it *item) {
	l := r.byKey[key]
	if l == nil {
		l = newLane(r, key)
		l.items, l.shortlist, r.byKey[key] = &btree.Map[string, *item]{}, r.shortlistFor(l), l
	}
	r.doubt(l)
	place := place{lane: l, key: b.sortKey(r, it)}
	if first, _, waiting := l.items.Min(); !waiting {
		b.countLane(l, 1)
		r.heads.Set(place.key, l.head())
	} else if place.key < first {
		r.heads.Delete(first)
		r.heads.Set(place.key, l.head())
	}
	l.items.Set(place.key, it)
	r.items.Set(place.key, it)
	it.places, it.began = append(it.places, place), it.WaitingSince
	r.began.add(it.began, 1)
	b.markDirty(l)
}

func (b *Board) leaveLane(it *item, place place) {
	l, r := place.lane, place.lane.rule
	if r.dropped {
		return
	}
	r.doubt(l)
	r.began.add(it.began, -1)
	r.items.Delete(place.key)
	l.items.Delete(place.key)
	if _, wasHead := r.heads.Delete(place.key); !wasHead {
		return
	}
	if first, _, waiting := l.items.Min(); waiting {
		r.heads.Set(first, l.head())
		return
	}
	b.countLane(l, -1)
	r.forget(l)
	if len(r.byKey)-r.heads.Len() > spareLanes {
		delete(r.byKey, l.laneKey)
	}
	if l.reserves() && len(r.heavy) == 0 { // any room that was kept is now for the others
		b.everything, b.restartAt = true, -1
	}
}

// countLane notes a lane that has got its first item, or with a sign of -1 lost its last.
func (b *Board) countLane(l *lane, sign int) {
	r := l.rule
	if l.reserves() {
		b.heavyLanes += sign
		if r.heavy[l] = true; sign < 0 {
			delete(r.heavy, l)
		}
	}
	if l.fallback != nil {
		r.withFallback += sign
	}
	if l.untold != "" {
		r.withUntold += sign
	}
	if l.awaited != "" {
		r.awaiting += sign
	}
}

// lanes yields those with items, in the order of their heads.
func (q *queue) lanes(yield func(*lane) bool) {
	q.heads.Scan(func(_ string, h head) bool { return yield(h.lane) })
}

func (q *queue) takeDirty(take func(*lane)) {
	for _, l := range q.dirtyLanes {
		l.dirty = false
		take(l)
	}
	clear(q.dirtyLanes)
	q.dirtyLanes = q.dirtyLanes[:0]
}

// ahead counts the queue's items before a sort key.
func (q *queue) ahead(key string) int {
	return sort.Search(q.items.Len(), func(i int) bool {
		other, _, _ := q.items.GetAt(i)
		return other >= key
	})
}
