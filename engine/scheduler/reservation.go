package scheduler

import (
	"cmp"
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
	walk laneMerge
	// keys has the place of each item that keeps someone, and keptBy each person's index in keys, plus 1.
	keys   []string
	keptBy []int32
	// personal has those whose own cap is what the item does not fit, so that later rules must keep off too.
	personal bitset.BitSet
	// choices lists whom each lane has yet to choose from, the best last.
	choices map[*lane][]choice
}

type choice struct {
	room, rank int32
	person     *person
}

// reservationsBefore returns a rule's reservations, with at least those of the items before a key.
func (b *Board) reservationsBefore(r *rule, key string) *reservations {
	res := &r.reservations
	if res.asOf != b.changes || res.choices == nil {
		*res = reservations{asOf: b.changes, keptBy: make([]int32, len(b.everyone)), choices: map[*lane][]choice{}}
		for l := range r.heavy {
			res.walk.add(l)
		}
	}
	for it, place := res.walk.next(); it != nil && place.key < key; it, place = res.walk.next() {
		l := place.lane
		left, known := res.choices[l]
		if !known {
			left = b.choicesFor(l)
		}
		for len(left) > 0 && res.keptBy[left[len(left)-1].person.bit] != 0 {
			left = left[:len(left)-1]
		}
		if res.choices[l] = left; len(left) == 0 {
			res.walk.drop()
			continue
		}
		p := left[len(left)-1].person
		res.keys = append(res.keys, place.key)
		res.keptBy[p.bit] = int32(len(res.keys))
		if _, own := b.roomFor(l, p); own < l.weight {
			res.personal.Set(p.bit)
		}
		res.walk.skip()
	}
	return res
}

// keepable returns those whom a heavy lane's items could keep: they have some room, and could one day have enough.
func (b *Board) keepable(l *lane) *bitset.BitSet {
	people := b.active.Clone()
	people.InPlaceDifference(l.rule.load.tooFullFor(1, b.everyone))
	people.InPlaceDifference(l.rule.load.tooSmallFor(l.weight, b.everyone))
	if !l.parked {
		people.InPlaceDifference(b.load.tooFullFor(1, b.everyone))
		people.InPlaceDifference(b.load.tooSmallFor(l.weight, b.everyone))
	}
	for _, pred := range l.predicates {
		if pred.filter.class != capacity {
			pred.keep(people, "")
		}
	}
	wrappedUp{b, l, 1}.keep(people, "")
	return people
}

func (b *Board) choicesFor(l *lane) (choices []choice) {
	b.inOrder() // which sets the ranks
	for bit := range b.keepable(l).EachSet() {
		p := b.everyone[bit]
		underRule, own := b.roomFor(l, p)
		choices = append(choices, choice{int32(min(underRule, own)), p.rank, p})
	}
	slices.SortFunc(choices, func(x, y choice) int { return int(cmp.Or(x.room-y.room, y.rank-x.rank)) })
	return choices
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
