package engine

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// staff is a workspace's people, and the sets of them that filters read.
type staff struct {
	people   map[string]*person // by folded id
	everyone []*person          // by bit, those who were removed included
	sorted   []*person          // by id; nil when out of date
	moves    int                // counts the changes of who is an active member of what
	guesses  int                // at a nearest name, in this command

	active, ready, online     bitset.BitSet
	offDuty, onShift, present bitset.BitSet
	inGroup, roles            map[string]*bitset.BitSet
	skills                    map[skill]*bitset.BitSet
}

type person struct {
	PersonState
	key string // the folded id
	bit uint
	Profile

	duty         duty
	held         map[*item]bool // open items, offers included
	timer        *timer
	pacedBy      []*rule
	reservations []*reservation

	freed, saved, edited bool
}

func newStaff() staff {
	return staff{
		people: map[string]*person{}, skills: map[skill]*bitset.BitSet{},
		inGroup: map[string]*bitset.BitSet{}, roles: map[string]*bitset.BitSet{},
	}
}

func setOf[K comparable](sets map[K]*bitset.BitSet, key K) *bitset.BitSet {
	if sets[key] == nil {
		sets[key] = &bitset.BitSet{}
	}
	return sets[key]
}

// members returns the live set of a group's active members.
func (s *staff) members(group string) *bitset.BitSet { return setOf(s.inGroup, group) }

func (b *Board) enrol(id string) *person {
	p := &person{key: Fold(id), bit: uint(len(b.everyone)), Profile: Profile{ID: id}}
	b.people[p.key], b.everyone, b.sorted = p, append(b.everyone, p), nil
	for _, r := range b.rules {
		if slices.Contains(r.Exclude, id) {
			r.excluded.Set(p.bit)
		}
	}
	return p
}

func (b *Board) dismiss(p *person) {
	b.setProfile(p, Profile{ID: p.ID})
	b.timers.stop(p.timer)
	delete(b.people, p.key)
	b.sorted = nil
}

func (b *Board) setProfile(p *person, profile Profile) {
	if p.Active != profile.Active || !slices.Equal(p.Groups, profile.Groups) {
		b.moves++
	}
	b.mark(p, false)
	p.Profile, p.duty = profile, duty{}
	b.mark(p, profile.Active)
	b.load.add(p, 0)
	b.refresh(p)
}

// mark adds the person to the sets that their profile names, or takes them out.
func (s *staff) mark(p *person, in bool) {
	s.active.SetTo(p.bit, in)
	for _, group := range p.Groups {
		s.members(group).SetTo(p.bit, in)
	}
	for _, role := range p.Roles {
		setOf(s.roles, Fold(role)).SetTo(p.bit, in)
	}
	for skill := range p.eachSkill {
		setOf(s.skills, skill).SetTo(p.bit, in)
	}
}

// refresh brings up to date the sets that depend on a person's status and the time, and sets their timer.
func (b *Board) refresh(p *person) {
	b.mindClock(p)
	b.free(p)
}

func (b *Board) mindClock(p *person) {
	if p.duty.until <= b.now {
		p.duty = p.dutyAt(b.now.Time())
	}
	b.ready.SetTo(p.bit, p.Ready)
	b.online.SetTo(p.bit, p.Presence == Online)
	b.offDuty.SetTo(p.bit, p.duty.off)
	b.onShift.SetTo(p.bit, p.duty.onShift)
	b.present.SetTo(p.bit, p.duty.present)
	b.timers.stop(p.timer)
	p.timer = b.timers.set(min(p.duty.until, b.markPaced(p), b.presenceDue(p)), nil, p)
}

// affectedBy returns the items for which a change to the person may end an offer or start a reclaim's clock.
func (b *Board) affectedBy(p *person) (items []*item) {
	for it := range p.held {
		if r := b.ruleOf[Fold(it.Rule)]; r != nil && (r.Reclaim != nil || r.Offer > 0) {
			items = append(items, it)
		}
	}
	return items
}

func (p *person) items() []*item { return slices.SortedFunc(maps.Keys(p.held), byArrival) }

func (p *person) record(removed bool) PersonRecord {
	record := PersonRecord{ID: p.ID, State: p.PersonState, Removed: removed}
	if p.edited {
		record.Profile = new(p.Profile)
	}
	return record
}

func (s *staff) inOrder() []*person {
	if s.sorted == nil {
		s.sorted = slices.SortedFunc(maps.Values(s.people), func(p, q *person) int { return strings.Compare(p.key, q.key) })
	}
	return s.sorted
}

func (s *staff) isActive(id string) bool {
	p := s.people[Fold(id)]
	return p != nil && p.Active
}

const maxGuesses = 20

// person finds someone whom the input refers to.
func (s *staff) person(field, id string) (*person, error) {
	if p := s.people[Fold(id)]; p != nil {
		return p, nil
	}
	// Finding the nearest of 50,000 for each ticket of a batch would hold the workspace up for minutes.
	if s.guesses++; s.guesses > maxGuesses {
		return nil, invalid(field, "unknown person %q", clip(id))
	}
	return nil, unknown(field, "person", id, maps.Keys(s.people))
}

// subject finds the person whom a command is about.
func (s *staff) subject(id string) (*person, error) {
	s.guesses = 0 // a reader is no command
	p, err := s.person("", id)
	if err != nil {
		return nil, Errorf(NotFound, "", "%v", err)
	}
	return p, nil
}

// Person returns one person.
func (b *Board) Person(id string) (PersonView, error) {
	p, err := b.subject(id)
	if err != nil {
		return PersonView{}, err
	}
	return b.viewPerson(p), nil
}

// People yields everyone in order of id.
func (b *Board) People() iter.Seq[PersonView] {
	return func(yield func(PersonView) bool) {
		for _, p := range b.inOrder() {
			if !yield(b.viewPerson(p)) {
				return
			}
		}
	}
}

func (b *Board) viewPerson(p *person) PersonView {
	return PersonView{Profile: p.Profile, Load: b.load.of(p), OnShift: p.duty.onShift, OffDuty: p.duty.off}
}

func (b *Board) answerWithPerson(p *person) func() Result {
	return func() Result { return Result{Person: new(b.viewPerson(p))} }
}
