package scheduler

import (
	"github.com/bits-and-blooms/bitset"
)

// loadCounter counts each person's load against one cap: a rule's, or their own.
type loadCounter struct {
	limit func(*person) int // 0 is no cap
	loads []int32           // by person's bit
	// full holds, for each weight that has been asked about, the people without room for it.
	full []fullSet
}

type fullSet struct {
	weight int
	people *bitset.BitSet
}

const unlimited = 1 << 30

func (t *loadCounter) of(p *person) int {
	if p.bit >= uint(len(t.loads)) {
		return 0
	}
	return int(t.loads[p.bit])
}

// capOf returns the person's cap, or unlimited.
func (t *loadCounter) capOf(p *person) int {
	if limit := t.limit(p); limit > 0 {
		return limit
	}
	return unlimited
}

func (t *loadCounter) room(p *person) int { return t.capOf(p) - t.of(p) }

// add changes a load. With 0 it only takes note of a changed cap.
func (t *loadCounter) add(p *person, weight int) {
	if short := int(p.bit) + 1 - len(t.loads); short > 0 {
		t.loads = append(t.loads, make([]int32, short)...)
	}
	t.loads[p.bit] += int32(weight)
	for _, set := range t.full {
		set.people.SetTo(p.bit, t.room(p) < set.weight)
	}
}

// tooFullFor returns the live set of those without room for the weight.
func (t *loadCounter) tooFullFor(weight int, everyone []*person) *bitset.BitSet {
	for _, set := range t.full {
		if set.weight == weight {
			return set.people
		}
	}
	people := &bitset.BitSet{}
	for _, p := range everyone {
		if t.room(p) < weight {
			people.Set(p.bit)
		}
	}
	t.full = append(t.full, fullSet{weight, people})
	return people
}
