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

func (c *loadCounter) of(p *person) int {
	if p.bit >= uint(len(c.loads)) {
		return 0
	}
	return int(c.loads[p.bit])
}

// capOf returns the person's cap, or unlimited.
func (c *loadCounter) capOf(p *person) int {
	if limit := c.limit(p); limit > 0 {
		return limit
	}
	return unlimited
}

func (c *loadCounter) room(p *person) int { return c.capOf(p) - c.of(p) }

func (c *loadCounter) add(p *person, weight int) {
	if short := int(p.bit) + 1 - len(c.loads); short > 0 {
		c.loads = append(c.loads, make([]int32, short)...)
	}
	c.loads[p.bit] += int32(weight)
	c.recheck(p)
}

// recheck takes note of a person's changed load or cap.
func (c *loadCounter) recheck(p *person) {
	for _, set := range c.full {
		set.people.SetTo(p.bit, c.room(p) < set.weight)
	}
}

// tooFullFor returns the live set of those without room for the weight.
func (c *loadCounter) tooFullFor(weight int, everyone []*person) *bitset.BitSet {
	for _, set := range c.full {
		if set.weight == weight {
			return set.people
		}
	}
	people := &bitset.BitSet{}
	for _, p := range everyone {
		if c.room(p) < weight {
			people.Set(p.bit)
		}
	}
	c.full = append(c.full, fullSet{weight, people})
	return people
}
