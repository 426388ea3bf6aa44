package scheduler

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
)

// pick chooses among the people left, of whom there is at least one. It changes nothing: if the choice stands,
// the caller ends the turn that it returns.
func (b *Board) pick(l *lane, it *item, left *bitset.BitSet) turn {
	for _, p := range [...]*person{b.deputyOf(it.peek().DeputyOf), b.standIn(b.preferred(l.rule, it))} {
		if p != nil && left.Test(p.bit) {
			return turn{person: p}
		}
	}
	var best *person
	merit := b.merit(l)
	for bit := range left.EachSet() {
		if p := b.everyone[bit]; best == nil {
			best = p
		} else if order := merit(p, best); order < 0 || order == 0 && byTurn(p, best) < 0 {
			best = p
		}
	}
	if b.withShare.IntersectionCardinality(left) == 0 {
		return turn{person: best}
	}
	b.tied = b.tied[:0]
	for bit := range left.EachSet() {
		if p := b.everyone[bit]; merit(p, best) == 0 {
			b.tied = append(b.tied, p)
		}
	}
	return nextTurn(b.tied)
}

// merit returns the order of the lane's pick. Whose turn it is decides what that leaves equal.
func (b *Board) merit(l *lane) func(p, q *person) int {
	if l.rule.pick == engine.RoundRobin {
		return func(_, _ *person) int { return 0 }
	}
	load := &l.rule.load
	byLoad := func(p, q *person) int { return load.of(p)*q.share - load.of(q)*p.share }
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
