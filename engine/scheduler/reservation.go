package scheduler

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// reservation keeps a person's room for a heavy item that does not fit yet, since light items
// would otherwise take each slot as it came free. Each heavy item keeps one person, the one with
// the most room, whose room can then only grow. Reservations are worked out afresh in every settle.
type reservation struct {
	place  place
	item   *item
	person *person
	// personal is set if the person's own cap is what the item does not fit, so later rules must keep off too.
	personal bool
}

// reserve reports whether anyone could be kept for an item that nobody can take now.
func (b *Board) reserve(it *item, place place) bool {
	l := place.lane
	if l.weight == 1 {
		return false
	}
	people := b.allActive()
	people.InPlaceDifference(l.rule.load.tooFullFor(1, b.everyone))
	for _, pred := range l.predicates {
		if pred.filter.class != capacity {
			pred.keep(people, place.key)
		}
	}
	var best *person
	most, personal := 0, false
	for bit := range people.EachSet() {
		p := b.everyone[bit]
		underRule, own := b.roomFor(l, p)
		couldFit := l.rule.load.capOf(p) >= l.weight && (l.parked || b.load.capOf(p) >= l.weight)
		if room := min(underRule, own); couldFit && room > 0 && (room > most || room == most && p.key < best.key) {
			best, most, personal = p, room, own < l.weight
		}
	}
	if best == nil {
		return false
	}
	r := &reservation{place: place, item: it, person: best, personal: personal}
	b.reserved, best.reservations = append(b.reserved, r), append(best.reservations, r)
	return true
}

// withRoom returns the people who could take an item of weight 1 under the rule. It stops once past manyFreed.
func (b *Board) withRoom(r *rule) (people []*person) {
	left, _ := b.runFilters(place{lane: b.plainLane(r)}, make(funnel, 0, 8))
	for bit := range left.EachSet() {
		if people = append(people, b.everyone[bit]); len(people) > manyFreed {
			break
		}
	}
	return people
}

func (b *Board) dropReservations() {
	for _, r := range b.reserved {
		r.person.reservations = nil
		if r.personal { // a rule with heavy items looks at all who have room anyway
			b.markFreed(r.person)
		}
	}
	b.reserved = nil
}

// reconsiderReservations starts the settle again if an assignment involved a reserving item or a reserved person.
func (b *Board) reconsiderReservations(it *item, p *person) {
	if slices.ContainsFunc(b.reserved, func(r *reservation) bool { return r.item == it || r.person == p }) {
		b.restartAt = -1
	}
}

func reservedFilter(b *Board, l *lane, f *filter) { l.require(f, "", unreserved{&b.index, l.rule}) }

// unreserved removes those who are kept for an item ahead of this one.
type unreserved struct {
	index *index
	rule  *rule
}

func (s unreserved) blocks(r *reservation, key string) bool {
	if theirs := r.place.lane.rule; theirs != s.rule {
		return r.personal && theirs.index < s.rule.index
	}
	return r.place.key < key
}

func (s unreserved) keep(people *bitset.BitSet, key string) {
	for _, r := range s.index.reserved {
		if s.blocks(r, key) {
			people.Clear(r.person.bit)
		}
	}
}

func (s unreserved) passes(p *person, key string) bool {
	return !slices.ContainsFunc(p.reservations, func(r *reservation) bool { return s.blocks(r, key) })
}
