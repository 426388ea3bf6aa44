package scheduler

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
)

// funnel is what each filter did. Its first step is the group.
type funnel []step

type step struct {
	predicate     *predicate
	removed, left int
}

// runFilters runs a lane's chain for an item. The set of people that it returns is overwritten by the next call.
func (b *Board) runFilters(place place, steps funnel) (*bitset.BitSet, funnel) {
	people := b.allActive()
	before := len(b.people)
	predicates := place.lane.filters()
	for i := range predicates {
		pred := &predicates[i]
		pred.keep(people, place.key)
		left := int(people.Count())
		if last := len(steps) - 1; last >= 0 && steps[last].predicate.filter == pred.filter && steps[last].predicate.label == pred.label {
			steps[last].removed, steps[last].left = steps[last].removed+before-left, left
		} else {
			steps = append(steps, step{predicate: pred, removed: before - left, left: left})
		}
		if before = left; left == 0 {
			break
		}
	}
	return people, steps
}

func (b *Board) allActive() *bitset.BitSet {
	b.active.CopyFull(&b.scratch)
	return &b.scratch
}

// String returns a line such as "0 of 12: 7 lack Hindi, 3 are off shift, 2 are full".
func (f funnel) String() string {
	text := strconv.AppendInt(make([]byte, 0, 64), int64(f[len(f)-1].left), 10)
	text = strconv.AppendInt(append(text, " of "...), int64(f[0].left), 10)
	separator := ": "
	for _, s := range f[1:] {
		if s.removed > 0 {
			text = strconv.AppendInt(append(text, separator...), int64(s.removed), 10)
			text = append(append(text, ' '), s.predicate.says(s.removed)...)
			separator = ", "
		}
	}
	return string(text)
}

// reason returns why an item has no holder, or "" if it has one.
func (b *Board) reason(it *item) engine.Reason {
	switch {
	case it.held():
		return ""
	case it.peek().Offered != "":
		return engine.ReasonOffered
	case len(it.places) > 0:
		reason, _ := b.whyWaiting(it.lastPlace(), len(chain))
		return reason
	case it.WaitingSince != 0:
		return engine.ReasonNotYet
	}
	return b.exempt(it)
}

func (it *item) lastPlace() place { return it.places[len(it.places)-1] }

// whyWaiting returns the reason of the filter that leaves nobody in any of the rule's groups. If only the item's
// own group has nobody, so that moving it would get it assigned, the reason is group_unavailable.
// It runs only so many filters of the chain. The witness is someone who gets that far, if anyone is active.
func (b *Board) whyWaiting(place place, depth int) (reason engine.Reason, witness *person) {
	l := place.lane
	own, witness := b.firstToEmpty(b.allActive(), l.filters(), place.key, depth)
	// Room that is held back on purpose in its own group is the cause, whatever the other groups have.
	if own == engine.ReasonNoMembers || own == anyLaterReason || l.group == "" || len(l.rule.Groups) == 1 || filterFor(own).class&(keptRoom|restraint|asking) != 0 {
		return own, witness
	}
	people := b.allActive()
	l.rule.pool.keep(people, place.key)
	if reason, witness = b.firstToEmpty(people, l.filters()[1:], place.key, depth); reason == "" || reason == engine.ReasonAwaitingPull {
		reason = engine.ReasonGroupUnavailable
	}
	return reason, witness
}

// firstToEmpty returns the reason of the first predicate that leaves nobody, and one of those who were left before
// it. Where it looks first differs from key to key, so that no one person is the witness of many lanes.
func (b *Board) firstToEmpty(people *bitset.BitSet, predicates []predicate, key string, depth int) (_ engine.Reason, witness *person) {
	from := uint(maphash.String(traitSeed, key) % uint64(max(len(b.everyone), 1)))
	anyone := func() bool {
		bit, found := people.NextSet(from)
		if !found {
			bit, found = people.NextSet(0)
		}
		if found {
			witness = b.everyone[bit]
		}
		return found
	}
	anyone()
	for _, pred := range predicates {
		if depth < len(chain) && slices.Index(chain, pred.filter) >= depth {
			return anyLaterReason, witness
		}
		if pred.keep(people, key); !anyone() {
			return pred.filter.reason, witness
		}
	}
	return "", witness
}

// funnelOf returns the funnel of a waiting item under its last rule.
func (b *Board) funnelOf(it *item) string {
	if len(it.places) == 0 {
		return ""
	}
	_, steps := b.runFilters(it.lastPlace(), nil)
	return steps.String()
}
