package scheduler

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
)

// predicate is a filter as it applies to one lane.
type predicate struct {
	filter *filter
	label  string
	matcher
}

// matcher judges people by live sets, so it stays right as they change. Its two methods must agree.
// The key is the item's place in its queue.
type matcher interface {
	// keep removes from the set those who fail, 64 people to an instruction.
	keep(people *bitset.BitSet, key string)
	passes(p *person, key string) bool
}

func (l *lane) require(f *filter, label string, m matcher) {
	l.predicates = append(l.predicates, predicate{f, label, m})
}

// failed returns the first predicate of the given classes that the person fails, or nil.
func (l *lane) failed(p *person, key string, classes class) *predicate {
	for i := range l.filters() {
		if pred := &l.predicates[i]; pred.filter.class&classes != 0 && !pred.passes(p, key) {
			return pred
		}
	}
	return nil
}

type only struct{ set *bitset.BitSet }

func (s only) keep(people *bitset.BitSet, _ string) { people.InPlaceIntersection(s.set) }

func (s only) passes(p *person, _ string) bool { return s.set.Test(p.bit) }

type except struct{ set *bitset.BitSet }

func (s except) keep(people *bitset.BitSet, _ string) { people.InPlaceDifference(s.set) }

func (s except) passes(p *person, _ string) bool { return !s.set.Test(p.bit) }

// inAny keeps the active members of any of its groups, or without groups every active person.
type inAny struct {
	people *personIndex
	groups []string
	// union is worked out again when a membership has changed.
	union bitset.BitSet
	asOf  int
}

func (s *inAny) members() *bitset.BitSet {
	if len(s.groups) == 0 {
		return &s.people.active
	}
	if s.asOf != s.people.membershipVersion {
		s.asOf = s.people.membershipVersion
		s.union.ClearAll()
		for _, group := range s.groups {
			s.union.InPlaceUnion(s.people.members(group))
		}
	}
	return &s.union
}

func (s *inAny) keep(people *bitset.BitSet, _ string) { people.InPlaceIntersection(s.members()) }

func (s *inAny) passes(p *person, _ string) bool { return s.members().Test(p.bit) }

// exceptNamed removes a few people by id.
type exceptNamed struct {
	people map[string]*person
	keys   []string
}

func (b *Board) requireNotAmong(l *lane, f *filter, ids string) {
	if ids != "" {
		l.require(f, "", exceptNamed{b.people, lines(engine.Fold(ids))})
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
