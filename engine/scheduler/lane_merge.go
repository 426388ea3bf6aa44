package scheduler

import (
	"container/heap"
)

// laneMerge walks several lanes of one rule in queue order. It notices a lane whose head has left,
// so items may be assigned on the way.
type laneMerge []cursor

// cursor points at a lane's item, after skipping some.
type cursor struct {
	place
	skip int
}

func (m laneMerge) Len() int { return len(m) }

func (m laneMerge) Less(i, j int) bool { return m[i].key < m[j].key }

func (m laneMerge) Swap(i, j int) { m[i], m[j] = m[j], m[i] }

func (m *laneMerge) Push(x any) { *m = append(*m, x.(cursor)) }

func (m *laneMerge) Pop() any {
	*m = (*m)[:len(*m)-1]
	return nil
}

func (m *laneMerge) add(l *lane) { m.addFrom(l, 0) }

func (m *laneMerge) addFrom(l *lane, skip int) {
	if key, _, ok := l.items.GetAt(skip); ok {
		*m = append(*m, cursor{place{l, key}, skip})
		heap.Fix(m, len(*m)-1)
	}
}

// next returns the earliest item, which stays the earliest until it leaves its lane, is skipped
// or its lane is dropped. It returns nil at the end.
func (m *laneMerge) next() (*item, place) {
	for len(*m) > 0 {
		top := &(*m)[0]
		switch key, it, ok := top.lane.items.GetAt(top.skip); {
		case !ok:
			m.drop()
		case key != top.key:
			top.key = key
			heap.Fix(m, 0)
		default:
			return it, top.place
		}
	}
	return nil, place{}
}

// skip passes over the item that next returned.
func (m *laneMerge) skip() { (*m)[0].skip++ }

// drop gives up the lane of the item that next returned.
func (m *laneMerge) drop() { heap.Pop(m) }
