package scheduler

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// shortlist has the people with room among whom a rule's reservations choose, for the lanes of one group. It lets a
// walk pass most lanes without a look at them.
type shortlist struct {
	asOf    int      // as for reservations
	choices []choice // the best first
	// have has at least all their traits.
	have traits
}

// shortlistKey tells parked lanes apart, since a person's room differs for those.
type shortlistKey struct {
	group  string
	parked bool
}

type choice struct {
	traits          traits
	bit, room, rank int32
}

func (q *queue) shortlistFor(l *lane) *shortlist {
	key := shortlistKey{l.group, l.parked}
	if q.shortlists[key] == nil {
		q.shortlists[key] = &shortlist{}
	}
	return q.shortlists[key]
}

func (b *Board) fillShortlist(res *reservations, l *lane) {
	b.inOrder() // which sets the ranks
	list, people := l.shortlist, &res.unkept
	*list = shortlist{asOf: res.asOf, have: allTraits}
	if l.group != "" {
		people = people.Intersection(b.members(l.group))
	}
	list.choices = make([]choice, 0, people.Count())
	for bit := range people.EachSet() {
		p := b.everyone[bit]
		if underRule, own := b.roomFor(l, p); min(underRule, own) > 0 {
			list.choices = append(list.choices, choice{p.traits, int32(bit), int32(min(underRule, own)), p.rank})
		}
	}
	slices.SortFunc(list.choices, func(x, y choice) int { return int(cmp.Or(y.room-x.room, x.rank-y.rank)) })
}

// bestFor returns the person with the most room whom a lane's next item could have, or nil. If the lane reserves, they
// leave the shortlist.
func (b *Board) bestFor(res *reservations, h head) (_ *person, room int) {
	list := h.shortlist
	if list.asOf != res.asOf {
		b.fillShortlist(res, h.lane)
	}
	if h.needs&^list.have != 0 {
		return nil, 0
	}
	var have traits
	var keepable *bitset.BitSet // made only if the first with the traits will not do
	for i, c := range list.choices {
		if have |= c.traits; h.needs&^c.traits != 0 || res.keptBy[c.bit] != 0 {
			continue
		}
		if p := b.everyone[c.bit]; keepable == nil && b.mayKeep(h.lane, p) || keepable != nil && keepable.Test(p.bit) {
			if h.lane.reserves() {
				copy(list.choices[1:], list.choices[:i]) // which moves fewer than slices.Delete would
				list.choices = list.choices[1:]
			}
			return p, int(c.room)
		}
		if keepable == nil {
			keepable = b.keepable(h.lane)
		}
	}
	list.have = have
	return nil, 0
}

// mayKeep is keepable for one person on the lane's shortlist.
func (b *Board) mayKeep(l *lane, p *person) bool {
	return l.rule.load.capOf(p) >= l.weight && (l.parked || b.load.capOf(p) >= l.weight) && l.failed(p, "", anyClass&^(capacity|keptRoom)) == nil
}
