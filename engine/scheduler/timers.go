package scheduler

import (
	"container/heap"
	"slices"
	"strings"
)

// timer is the next time at which an item or a person has to be looked at again.
type timer struct {
	at     Instant
	index  int // in the heap, or -1
	item   *item
	person *person
}

type timers []*timer

func (t timers) Len() int { return len(t) }

func (t timers) Less(i, j int) bool { return t[i].at < t[j].at }

func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].index, t[j].index = i, j
}

func (t *timers) Push(x any) { *t = append(*t, x.(*timer)) }

func (t *timers) Pop() any {
	last := (*t)[len(*t)-1]
	*t, last.index = slices.Delete(*t, len(*t)-1, len(*t)), -1
	return last
}

func (t *timers) set(at Instant, it *item, p *person) *timer {
	if at == never {
		return nil
	}
	added := &timer{at: at, index: len(*t), item: it, person: p}
	heap.Push(t, added)
	return added
}

func (t *timers) stop(timer *timer) {
	if timer != nil && timer.index >= 0 {
		heap.Remove(t, timer.index)
	}
}

// countDue counts the timers from a place in the heap down that are due by a time. It stops at most.
func (t timers) countDue(i int, by Instant, most int) int {
	if i >= len(t) || t[i].at > by || most <= 0 {
		return 0
	}
	left := t.countDue(2*i+1, by, most-1)
	return 1 + left + t.countDue(2*i+2, by, most-1-left)
}

// popDueTimers takes the timers that are due off the heap.
func (b *Board) popDueTimers() (people []*person, items []*item) {
	for len(b.timers) > 0 && b.timers[0].at <= b.now {
		if due := heap.Pop(&b.timers).(*timer); due.item != nil {
			items = append(items, due.item)
		} else {
			people = append(people, due.person)
		}
	}
	slices.SortFunc(people, func(a, b *person) int { return strings.Compare(a.key, b.key) })
	return people, items
}

// advance moves straight to now, however many deadlines lie between, so that after an outage
// nobody is given work for a shift that is over.
func (b *Board) advance(now Instant) {
	b.now = max(b.now, now)
	people, items := b.popDueTimers()
	for _, p := range people {
		b.expirePresence(p)
		b.refresh(p)
		b.noteAbsence(p)
		items = append(items, b.affectedBy(p)...)
	}
	b.reviewEach(items)
}

func (b *Board) nextDeadline() Instant {
	next := never
	if len(b.timers) > 0 {
		next = b.timers[0].at
	}
	b.digestTimes.Ascend(b.now+1, func(due Instant, _ int) bool {
		next = min(next, due)
		return false
	})
	return next
}

// deadline is one kind of timeout that changes an item's state.
type deadline struct {
	// due returns 0 or never if the item has no such deadline.
	due  func(*Board, *item) Instant
	fire func(*Board, *item)
}

func deadlines() [9]deadline {
	return [...]deadline{
		{callDue, timeOutCall},
		{offerDue, expireOffer},
		{askAgainDue, askAgain},
		{heldMailDue, releaseHeldMail},
		{holderMailDue, mailHolder},
		{slaDue, fireSLAs},
		{reclaimDue, reclaim},
		{restDue, endRest},
		{takenFromDue, forgetTakenFrom},
	}
}

func (b *Board) nextItemDeadline(it *item) Instant {
	next := never
	for _, d := range deadlines() {
		if due := d.due(b, it); due != 0 {
			next = min(next, due)
		}
	}
	return next
}

func (b *Board) fireDeadlines(it *item) {
	for _, d := range deadlines() {
		if due := d.due(b, it); due != 0 && due <= b.now {
			d.fire(b, it)
			b.changed(it)
		}
	}
}
