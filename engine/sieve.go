package engine

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// test is a filter as it applies to one lane.
type test struct {
	filter *filter
	label  string
	sieve
}

// sieve judges people by live sets, so it stays right as they change. Its two methods must agree.
// The key is the item's place in its queue.
type sieve interface {
	// keep removes from the set those who fail, 64 people to an instruction.
	keep(people *bitset.BitSet, key string)
	passes(p *person, key string) bool
}

func (l *lane) test(f *filter, label string, s sieve) { l.tests = append(l.tests, test{f, label, s}) }

// failed returns the first test of the given classes that the person fails, or nil.
func (l *lane) failed(p *person, key string, classes class) *test {
	for i := range l.tests {
		if t := &l.tests[i]; t.filter.class&classes != 0 && !t.passes(p, key) {
			return t
		}
	}
	return nil
}

type only struct{ set *bitset.BitSet }

func (s only) keep(people *bitset.BitSet, _ string) { people.InPlaceIntersection(s.set) }
func (s only) passes(p *person, _ string) bool      { return s.set.Test(p.bit) }

type except struct{ set *bitset.BitSet }

func (s except) keep(people *bitset.BitSet, _ string) { people.InPlaceDifference(s.set) }
func (s except) passes(p *person, _ string) bool      { return !s.set.Test(p.bit) }

// inAny keeps the active members of any of its groups, or without groups every active person.
type inAny struct {
	staff  *staff
	groups []string
	// union is worked out again when a membership has changed.
	union bitset.BitSet
	asOf  int
}

func (s *inAny) members() *bitset.BitSet {
	if len(s.groups) == 0 {
		return &s.staff.active
	}
	if s.asOf != s.staff.moves {
		s.asOf = s.staff.moves
		s.union.ClearAll()
		for _, group := range s.groups {
			s.union.InPlaceUnion(s.staff.members(group))
		}
	}
	return &s.union
}

func (s *inAny) keep(people *bitset.BitSet, _ string) { people.InPlaceIntersection(s.members()) }
func (s *inAny) passes(p *person, _ string) bool      { return s.members().Test(p.bit) }

// exceptNamed removes a few people by id.
type exceptNamed struct {
	people map[string]*person
	keys   []string
}

func (b *Board) testNotAmong(l *lane, f *filter, ids string) {
	if ids != "" {
		l.test(f, "", exceptNamed{b.people, lines(Fold(ids))})
	}
}

func (s exceptNamed) keep(people *bitset.BitSet, _ string) {
	for _, key := range s.keys {
		if p := s.people[key]; p != nil {
			people.Clear(p.bit)
		}
	}
}

func (s exceptNamed) passes(p *person, _ string) bool { return !slices.Contains(s.keys, p.key) }
