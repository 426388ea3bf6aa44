package simulate

import "container/heap"

// entry is a step or a reply that a playback has scheduled.
type entry struct {
	due      micros
	seq      int64
	playback *playback
	// plan is the playback's count of plans (for a reply, its count of offers) when the entry was
	// made. The entry is void once that count has moved on.
	plan  int32
	reply action // accept or decline, if it is a reply
}

func (e entry) before(due micros, seq int64) bool { return e.due < due || e.due == due && e.seq < seq }

func (e entry) isReply() bool { return e.reply == accept || e.reply == decline }

func (e entry) void() bool {
	if e.isReply() {
		return e.plan != e.playback.offers || e.playback.offeredTo == ""
	}
	return e.plan != e.playback.plans
}

// agenda is a heap of entries, the earliest first.
type agenda []entry

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].before(a[j].due, a[j].seq) }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }

// Push and Pop only resize. add and drop move the entries, which spares boxing each of them.
func (a *agenda) Push(any) {}
func (a *agenda) Pop() any { *a = (*a)[:len(*a)-1]; return nil }

func (a *agenda) add(e entry) {
	*a = append(*a, e)
	heap.Push(a, nil)
}

func (a *agenda) drop() { heap.Pop(a) }

// first returns the earliest entry that is not void, or nil. The next change overwrites it.
func (a *agenda) first() *entry {
	for len(*a) > 0 {
		if !(*a)[0].void() {
			return &(*a)[0]
		}
		a.drop()
	}
	return nil
}
