package scheduler

import (
	"cmp"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
)

// pick chooses among the people left, of whom there is at least one.
func (b *Board) pick(l *lane, it *item, left *bitset.BitSet) *person {
	if p := b.people[b.preferred(l.rule, it)]; p != nil && left.Test(p.bit) {
		return p
	}
	var best *person
	before := b.ranking(l)
	for bit := range left.EachSet() {
		if p := b.everyone[bit]; best == nil || before(p, best) < 0 {
			best = p
		}
	}
	return best
}

// ranking returns the order of the lane's pick.
func (b *Board) ranking(l *lane) func(p, q *person) int {
	if l.rule.pick == engine.RoundRobin {
		return byTurn
	}
	load := &l.rule.load
	byLoad := func(p, q *person) int {
		if order := load.of(p) - load.of(q); order != 0 {
			return order
		}
		return byTurn(p, q)
	}
	if l.rule.pick == engine.LeastLoaded {
		return byLoad
	}
	level := b.levels(l)
	return func(p, q *person) int {
		if order := level(q) - level(p); order != 0 {
			return order
		}
		return byLoad(p, q)
	}
}

func byTurn(p, q *person) int {
	if p.Turn != q.Turn {
		return cmp.Compare(p.Turn, q.Turn)
	}
	return strings.Compare(p.key, q.key)
}
