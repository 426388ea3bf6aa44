package scheduler

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

// personIndex is a workspace's people, and the sets of them that filters read.
type personIndex struct {
	people            map[string]*person         // by folded id
	profiles          map[string]*engine.Profile // the same, for checking a workspace file
	everyone          []*person                  // by bit, those who were removed included
	sorted            []*person                  // by id; nil when out of date
	membershipVersion int                        // counts the changes of who is an active member of what

	active, ready, online     bitset.BitSet
	offDuty, onShift, present bitset.BitSet
	inGroup, roles            map[string]*bitset.BitSet
	skills                    map[skill]*bitset.BitSet
}

type person struct {
	PersonState
	key string // the folded id
	bit uint
	engine.Profile

	duty         roster.Duty
	dutyUntil    Instant
	held         map[*item]bool // open items, offers included
	timer        *timer
	pacedBy      []*rule
	reservations []*reservation

	freed, saved, edited bool
}

func newPersonIndex() personIndex {
	return personIndex{
		people: map[string]*person{}, profiles: map[string]*engine.Profile{}, skills: map[skill]*bitset.BitSet{},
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
func (x *personIndex) members(group string) *bitset.BitSet { return setOf(x.inGroup, group) }

func (b *Board) addPerson(id string) *person {
	p := &person{key: engine.Fold(id), bit: uint(len(b.everyone)), Profile: engine.Profile{ID: id}}
	b.profiles[p.key] = &p.Profile
	b.people[p.key], b.everyone, b.sorted = p, append(b.everyone, p), nil
	for _, r := range b.rules {
		if slices.Contains(r.Exclude, id) {
			r.excluded.Set(p.bit)
		}
	}
	return p
}

func (b *Board) removePerson(p *person) {
	b.setProfile(p, engine.Profile{ID: p.ID})
	b.timers.stop(p.timer)
	delete(b.people, p.key)
	delete(b.profiles, p.key)
	b.sorted = nil
}

func (b *Board) setProfile(p *person, profile engine.Profile) {
	if p.Active != profile.Active || !slices.Equal(p.Groups, profile.Groups) {
		b.membershipVersion++
	}
	b.mark(p, false)
	p.Profile, p.dutyUntil = profile, 0
	b.mark(p, profile.Active)
	b.load.add(p, 0)
	b.refresh(p)
}

// mark adds the person to the sets that their profile names, or takes them out.
func (x *personIndex) mark(p *person, in bool) {
	x.active.SetTo(p.bit, in)
	for _, group := range p.Groups {
		x.members(group).SetTo(p.bit, in)
	}
	for _, role := range p.Roles {
		setOf(x.roles, engine.Fold(role)).SetTo(p.bit, in)
	}
	for skill := range p.eachSkill {
		setOf(x.skills, skill).SetTo(p.bit, in)
	}
}

// refresh brings up to date the sets that depend on a person's status and the time, and sets their timer.
func (b *Board) refresh(p *person) {
	b.updateStatus(p)
	b.markFreed(p)
}

func (b *Board) updateStatus(p *person) {
	if p.dutyUntil <= b.now {
		p.duty, p.dutyUntil = roster.DutyAt(p.Profile, b.now.Time()), never
		if !p.duty.Until.IsZero() {
			p.dutyUntil = max(instant(p.duty.Until), b.now+1)
		}
	}
	b.ready.SetTo(p.bit, p.Ready)
	b.online.SetTo(p.bit, p.Presence == engine.Online)
	b.offDuty.SetTo(p.bit, p.duty.Off)
	b.onShift.SetTo(p.bit, p.duty.OnShift)
	b.present.SetTo(p.bit, p.duty.Present)
	b.timers.stop(p.timer)
	p.timer = b.timers.set(min(p.dutyUntil, b.markPaced(p), b.presenceDue(p)), nil, p)
}

// affectedBy returns the person's items whose offer or reclaim depends on the person's status.
func (b *Board) affectedBy(p *person) (items []*item) {
	for it := range p.held {
		if r := b.ruleOf[engine.Fold(it.Rule)]; r != nil && (r.Reclaim != nil || r.Offer > 0) {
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

func (x *personIndex) inOrder() []*person {
	if x.sorted == nil {
		x.sorted = slices.SortedFunc(maps.Values(x.people), func(p, q *person) int { return strings.Compare(p.key, q.key) })
	}
	return x.sorted
}

func (x *personIndex) isActive(id string) bool {
	p := x.people[engine.Fold(id)]
	return p != nil && p.Active
}

// person finds someone whom a field of the input names. An unknown id is refused as invalid.
func (b *Board) person(field, id string) (*person, error) {
	if p := b.people[engine.Fold(id)]; p != nil {
		return p, nil
	}
	return nil, b.Unknown(field, "person", id, maps.Keys(b.people))
}

// findPerson finds the person whom a command is about. An unknown id is refused as not found.
func (b *Board) findPerson(id string) (*person, error) {
	p, err := b.person("", id)
	if err != nil {
		return nil, engine.Errorf(engine.NotFound, "", "%v", err)
	}
	return p, nil
}

// Person returns one person.
func (b *Board) Person(id string) (engine.PersonView, error) {
	p, err := b.findPerson(id)
	if err != nil {
		return engine.PersonView{}, err
	}
	return b.viewPerson(p), nil
}

// People yields everyone in order of id.
func (b *Board) People() iter.Seq[engine.PersonView] {
	return func(yield func(engine.PersonView) bool) {
		for _, p := range b.inOrder() {
			if !yield(b.viewPerson(p)) {
				return
			}
		}
	}
}

func (b *Board) viewPerson(p *person) engine.PersonView {
	return engine.PersonView{Profile: p.Profile, Load: b.load.of(p), OnShift: p.duty.OnShift, OffDuty: p.duty.Off}
}

func (b *Board) answerWithPerson(p *person) answer {
	return func() Result { return Result{Result: engine.Result{Person: new(b.viewPerson(p))}} }
}
