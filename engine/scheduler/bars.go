package scheduler

import (
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

// An item is barred from those it was taken from, in three ways that end differently: see lastHolder and rotation.

func takenBackFilter(b *Board, l *lane, f *filter) { b.requireNotAmong(l, f, l.takenFrom) }

// barred lists everyone who may not have the item again yet, in the form of laneKey.
func (x *Extra) barred() string {
	if len(x.Released)+len(x.Ignored) == 0 {
		return x.TakenFrom
	}
	ids := slices.Concat(x.Released, x.Ignored, lines(x.TakenFrom))
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), "\n")
}

func (x *Extra) liftBars() {
	x.TakenFrom, x.TakenFromUntil, x.Released, x.rotation = "", 0, nil, rotation{}
}

// passRound takes an item from a holder who has not dealt with it, to go round the others.
func (b *Board) passRound(it *item, e engine.Event, rest engine.Duration) {
	holder := it.Assignee
	b.takeBack(it, e)
	it.Extra.Ignored, it.Extra.Rest = append(it.Extra.Ignored, holder), rest
}

// restDue is when an item that none of the others could take may go to anyone again. Those whom a rule's after
// brings in are among the others, so the rest lasts until they have had their chance.
func restDue(b *Board, it *item) Instant {
	if len(it.peek().Ignored) == 0 || it.WaitingSince == 0 {
		return 0
	}
	due := it.WaitingSince.add(it.Extra.Rest)
	for _, r := range b.covering(it) {
		if joins := it.WaitingSince.addOpen(r.hours, r.After); r.After > 0 && joins != never {
			due = max(due, joins.add(engine.Duration(time.Second)))
		}
	}
	return due
}

func endRest(_ *Board, it *item) { it.Extra.rotation = rotation{} }

func takenFromDue(_ *Board, it *item) Instant { return it.peek().TakenFromUntil }

func forgetTakenFrom(_ *Board, it *item) { it.Extra.TakenFrom, it.Extra.TakenFromUntil = "", 0 }
