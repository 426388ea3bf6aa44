package scheduler

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// A heavy item that does not fit yet keeps one person's room, since light items would otherwise take each slot as it
// came free. The items choose in queue order, each the person with the most room, whose room can then only grow.
//
// Any change can shift every one of those choices, so they are not maintained. They are worked out when a filter
// asks, and only as far down the queue as it asks.

// reserves reports whether a lane's items may keep room. Under pull, nobody has asked for them.
func (l *lane) reserves() bool { return l.weight > 1 && !l.rule.Pull }

// reservations are those of one rule's items, up to where its walk stands.
type reservations struct {
	asOf int // the board's count of changes
	// passed is the last head that the walk has looked at, and further has the lanes before it whose next item may
	// keep someone too.
	passed  string
	further laneMerge
	// keys has the place of each item that keeps someone, and keptBy each person's index in keys, plus 1.
	keys   []string
	keptBy []int32
	// unkept has the other people with room. The walk ends once there are none.
	unkept bitset.BitSet
	left   uint
	// personal has those whose own cap is what the item does not fit, so that later rules must keep off too.
	personal bitset.BitSet
	// movable has the heads that one of the unkept could take.
	movable []place
}

// reservationsBefore returns a rule's reservations, with at least those of the items before a key.
func (b *Board) reservationsBefore(r *rule, key string) *reservations {
	return b.walkReservations(r, key, lastKey)
}

// firstMovable returns the first lane past a key whose head someone could take who is not kept, or nil.
func (b *Board) firstMovable(r *rule, after string) *lane {
	for _, place := range b.walkReservations(r, lastKey, after).movable {
		if place.key > after {
			return place.lane
		}
	}
	return nil
}

// walkReservations goes on down the queue until the key before, or until it has found a movable head past the key after.
func (b *Board) walkReservations(r *rule, before, after string) *reservations {
	res := &r.reservations
	if res.asOf != b.changes {
		*res = reservations{asOf: b.changes, keys: res.keys[:0], keptBy: make([]int32, len(b.everyone)), unkept: *b.active.Clone()}
		for _, pred := range b.plainLane(r).filters() {
			pred.keep(&res.unkept, "")
		}
		res.left = res.unkept.Count()
	}
	found := func() bool { return len(res.movable) > 0 && res.movable[len(res.movable)-1].key > after }
	r.heads.Ascend(res.passed, func(key string, h head) bool {
		if res.left == 0 || key >= before || found() {
			return false
		}
		if key != res.passed {
			b.reserveFurther(res, key)
			b.visitHead(res, key, h)
		}
		return true
	})
	if !found() {
		b.reserveFurther(res, before)
	}
	return res
}

func (b *Board) visitHead(res *reservations, key string, h head) {
	res.passed = key
	best, room := b.bestFor(res, h)
	if best == nil {
		return
	}
	if room >= h.lane.weight {
		res.movable = append(res.movable, place{h.lane, key})
	}
	if h.lane.reserves() {
		b.reserve(res, place{h.lane, key}, best)
		res.further.addFrom(h.lane, 1)
	}
}

// reserveFurther lets the items choose that come before a key, and behind a head that keeps someone.
func (b *Board) reserveFurther(res *reservations, before string) {
	for it, place := res.further.next(); it != nil && place.key < before; it, place = res.further.next() {
		if best, _ := b.bestFor(res, place.lane.head()); best == nil {
			res.further.drop()
		} else {
			b.reserve(res, place, best)
			res.further.skip()
		}
	}
}

func (b *Board) reserve(res *reservations, place place, p *person) {
	res.keys, res.left = append(res.keys, place.key), res.left-1
	res.keptBy[p.bit] = int32(len(res.keys))
	res.unkept.Clear(p.bit)
	if _, own := b.roomFor(place.lane, p); own < place.lane.weight {
		res.personal.Set(p.bit)
	}
}

// keepable returns those whom a lane's items could keep: they have some room, and could one day have enough.
func (b *Board) keepable(l *lane) *bitset.BitSet {
	people := b.active.Clone()
	people.InPlaceDifference(l.rule.load.tooFullFor(1, b.everyone))
	people.InPlaceDifference(l.rule.load.tooSmallFor(l.weight, b.everyone))
	if !l.parked {
		people.InPlaceDifference(b.load.tooFullFor(1, b.everyone))
		people.InPlaceDifference(b.load.tooSmallFor(l.weight, b.everyone))
	}
	for _, pred := range l.filters() {
		if pred.filter.class != capacity {
			pred.keep(people, "")
		}
	}
	wrappedUp{b, l, 1}.keep(people, "")
	return people
}

// keptByEarlierRules yields the sets of people whom the rules before one keep for their own caps.
func (b *Board) keptByEarlierRules(r *rule, yield func(*bitset.BitSet)) {
	if b.heavyLanes == 0 || b.withOwnCap.None() {
		return
	}
	for _, earlier := range b.rules[:r.index] {
		if len(earlier.heavy) > 0 {
			yield(&b.reservationsBefore(earlier, lastKey).personal)
		}
	}
}

// removeSurelyKept removes those who are kept before a key whichever item chooses whom, because a lane has more items
// there than people to keep. It reports whether that leaves no doubt about the rest.
func (b *Board) removeSurelyKept(people *bitset.BitSet, r *rule, key string) (settled bool) {
	if len(r.heavy) > b.fewLanes {
		return false
	}
	var perhaps bitset.BitSet
	for l := range r.heavy {
		if head, _, _ := l.items.Min(); head >= key {
			continue
		}
		keepable := b.keepable(l)
		if last, _, enough := l.items.GetAt(int(keepable.Count()) - 1); enough && last < key {
			people.InPlaceDifference(keepable)
		} else {
			perhaps.InPlaceUnion(keepable)
		}
	}
	return people.IntersectionCardinality(&perhaps) == 0
}

// reconsiderReservations is called before a rule gives an item to a person, or with nil to an agent. It starts the
// settle again if an earlier rule may have kept that person, or anyone for that item.
func (b *Board) reconsiderReservations(it *item, r *rule, p *person) {
	if b.heavyLanes > 0 && slices.ContainsFunc(b.rules[:r.index], func(earlier *rule) bool {
		return len(earlier.heavy) > 0 && (p != nil && earlier.pool.passes(p, "") || slices.Contains(b.covering(it), earlier))
	}) {
		b.restartAt = -1
	}
}

func reservedFilter(b *Board, l *lane, f *filter) { l.require(f, "", unreserved{b, l.rule}) }

// unreserved removes those who are kept for an item ahead of this one.
type unreserved struct {
	board *Board
	rule  *rule
}

func (s unreserved) keep(people *bitset.BitSet, key string) {
	s.board.keptByEarlierRules(s.rule, people.InPlaceDifference)
	if len(s.rule.heavy) == 0 || key == "" || s.board.removeSurelyKept(people, s.rule, key) {
		return
	}
	res := s.board.reservationsBefore(s.rule, key)
	for bit := range people.EachSet() {
		if res.keeps(bit, key) {
			people.Clear(bit)
		}
	}
}

func (s unreserved) passes(p *person, key string) bool {
	kept := len(s.rule.heavy) > 0 && key != "" && s.board.reservationsBefore(s.rule, key).keeps(p.bit, key)
	s.board.keptByEarlierRules(s.rule, func(people *bitset.BitSet) { kept = kept || people.Test(p.bit) })
	return !kept
}

func (res *reservations) keeps(bit uint, before string) bool {
	return res.keptBy[bit] != 0 && res.keys[res.keptBy[bit]-1] < before
}
