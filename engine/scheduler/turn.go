package scheduler

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// People take turns in the order of their last one. Someone with a smaller share than the others lets some of
// their turns pass, as in deficit round-robin. Nothing adds up while a person is away, so nobody catches up.

const (
	// fullShare is a share of 1, as person.share counts it.
	fullShare = 10_000
	// fullTurn is one item, as PersonState.Ahead counts it. Every number up to 16 divides it, so that shares such as
	// 2 and 3 come out exactly.
	fullTurn = 720_720
)

func shareOf(p engine.Profile) int { return int(math.Round(cmp.Or(p.Share, 1) * fullShare)) }

func byTurn(p, q *person) int {
	switch {
	case p.Turn != q.Turn:
		return cmp.Compare(p.Turn, q.Turn)
	case p.Passed && !q.Passed:
		return -1
	case q.Passed && !p.Passed:
		return 1
	}
	return strings.Compare(p.key, q.key)
}

// turn is the outcome of a pick.
type turn struct {
	person *person
	// passing are those whose turn came first, and who let it pass.
	passing []*person
	// largest is the largest share among those who were equal but for their turn, or 0 if shares played no part.
	largest int
}

// worth returns how much of an item a person is due at each of their turns.
func (t turn) worth(p *person) int { return p.share * fullTurn / t.largest }

// nextTurn returns the first person who is not ahead of their share. It reuses the memory of tied.
func nextTurn(tied []*person) (t turn) {
	for _, p := range tied {
		t.largest = max(t.largest, p.share)
	}
	for _, p := range tied {
		if p.Ahead < t.worth(p) && (t.person == nil || byTurn(p, t.person) < 0) {
			t.person = p
		}
	}
	t.passing = slices.DeleteFunc(tied, func(p *person) bool { return byTurn(p, t.person) >= 0 })
	return t
}

// endTurn is called once the person has had their item. Those who let their turn pass stay just before them.
func (b *Board) endTurn(t turn) {
	if t.largest == 0 {
		return
	}
	t.person.Ahead += fullTurn - t.worth(t.person)
	for _, p := range t.passing {
		p.Turn, p.Passed, p.Ahead = t.person.Turn, true, p.Ahead-t.worth(p)
		b.savePerson(p)
	}
}

// takeTurn moves a person who was given or offered an item to the back of the order.
func (b *Board) takeTurn(p *person, seq int64) {
	p.Turn, p.Passed = seq, false
	b.savePerson(p)
}
