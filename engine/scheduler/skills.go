package scheduler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// skill names the people who have a value of a field at this level or above. Names are folded.
type skill struct {
	field, value string
	level        int
}

// skillsNeeded lists the item's values of the fields, in the form of laneKey.
func (b *Board) skillsNeeded(it *item, fields ...string) string {
	var needs []string
	for _, id := range fields {
		if id == "" {
			continue
		}
		for _, name := range b.skillsIn(it, id) {
			needs = append(needs, id+"\t"+strings.ReplaceAll(name, "\n", " "))
		}
	}
	return strings.Join(needs, "\n")
}

// eachSkill yields the skills of a profile.
func (p *person) eachSkill(yield func(skill) bool) {
	for field, values := range p.Skills {
		for _, value := range values {
			for level := range max(p.Levels[field][value], 1) {
				if !yield(skill{engine.Fold(field), engine.Fold(value), level + 1}) {
					return
				}
			}
		}
	}
}

func (b *Board) requireSkills(l *lane, f *filter, needs string) {
	level := max(l.rule.MinLevel, 1)
	for _, need := range lines(needs) {
		field, value, _ := strings.Cut(need, "\t")
		label := show.Clip(value)
		if level > 1 {
			label = fmt.Sprintf("%s at level %d", label, level)
		}
		needed := skill{engine.Fold(field), engine.Fold(value), level}
		l.require(f, label, &skilled{sets: b.skills, skill: needed})
		l.needs |= traitOf(needed)
	}
}

// needsToPass returns the traits that take a person past the filter that gives the lane a reason.
func (l *lane) needsToPass(reason engine.Reason) traits {
	stops := filterFor(reason)
	if isLate(reason) || stops.class > qualification {
		return l.needs
	}
	needs := anyTrait
	for _, pred := range l.filters() {
		if need, ok := pred.matcher.(*skilled); ok && slices.Index(chain, pred.filter) <= slices.Index(chain, stops) {
			needs |= traitOf(need.skill)
		}
	}
	return needs
}

// skilled keeps the people with a skill. It looks their set up when needed and never creates one, since a text
// field can ask for any number of values that nobody has.
type skilled struct {
	sets  map[skill]*bitset.BitSet
	skill skill
	set   *bitset.BitSet
}

func (s *skilled) found() bool {
	if s.set == nil {
		s.set = s.sets[s.skill]
	}
	return s.set != nil
}

func (s *skilled) keep(people *bitset.BitSet, _ string) {
	if s.found() {
		people.InPlaceIntersection(s.set)
	} else {
		people.ClearAll()
	}
}

func (s *skilled) passes(p *person, _ string) bool { return s.found() && s.set.Test(p.bit) }

// levels returns a function that sums a person's levels in the skills that the lane needs.
func (b *Board) levels(l *lane) func(*person) int {
	var sets []*bitset.BitSet
	for _, pred := range l.filters() {
		if need, ok := pred.matcher.(*skilled); ok {
			for level := 2; level <= engine.MaxLevel; level++ {
				if set := b.skills[skill{need.skill.field, need.skill.value, level}]; set != nil {
					sets = append(sets, set)
				}
			}
		}
	}
	return func(p *person) (sum int) {
		for _, set := range sets {
			if set.Test(p.bit) {
				sum++
			}
		}
		return sum
	}
}
