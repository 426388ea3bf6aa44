package scheduler

import (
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
	changedPeople     personLog
	sorted            []*person // see inOrder
	unsorted          bool      // whether anyone has been added or removed since
	membershipVersion int       // counts the changes of who is an active member of what

	active, ready, online          bitset.BitSet
	offDuty, onShift, present      bitset.BitSet
	onHoliday, wrapping, withShare bitset.BitSet
	withOwnCap                     bitset.BitSet
	inGroup, roles                 map[string]*bitset.BitSet
	byPresence                     map[engine.Presence]*bitset.BitSet
	skills                         map[skill]*bitset.BitSet

	aliases      map[alias][]*person
	unassignable map[*person]bool // those whom a tracker will not take in some project
}

type person struct {
	PersonState
	key string // the folded id
	bit uint
	engine.Profile

	share          int // see fullShare
	duty           roster.Duty
	dutyUntil      Instant
	held           map[*item]bool // open items, offers included
	timer          *timer
	pacedBy        []*rule
	traits         traits
	qualifications qualifications // as personLog last saw them
	rank           int32          // in personIndex.sorted

	freed, saved, edited, removed bool
}

func newPersonIndex() personIndex {
	return personIndex{
		people: map[string]*person{}, profiles: map[string]*engine.Profile{}, skills: map[skill]*bitset.BitSet{},
		inGroup: map[string]*bitset.BitSet{}, roles: map[string]*bitset.BitSet{}, byPresence: map[engine.Presence]*bitset.BitSet{},
		aliases: map[alias][]*person{}, unassignable: map[*person]bool{},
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
	b.people[p.key], b.everyone, b.sorted, b.unsorted = p, append(b.everyone, p), append(b.sorted, p), true
	b.changes++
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
	p.removed, b.unsorted = true, true
}

func (b *Board) setProfile(p *person, profile engine.Profile) {
	if p.Active != profile.Active || !slices.Equal(p.Groups, profile.Groups) {
		b.membershipVersion++
	}
	if p.MaxActive != 0 && profile.MaxActive == 0 || p.Active != profile.Active {
		b.everything = b.everything || b.heavyLanes > 0 // they may have been the last whose own cap kept later rules off
	}
	b.requalified = true
	newCaps := p.share == 0 || !maps.Equal(p.Caps, profile.Caps)
	newAliases := p.Email != profile.Email || !maps.Equal(p.Accounts, profile.Accounts)
	if b.mark(p, false); newAliases {
		b.markAliases(p, false)
	}
	p.Profile, p.dutyUntil, p.share = profile, 0, shareOf(profile)
	if b.mark(p, profile.Active); newAliases {
		b.markAliases(p, true)
	}
	b.load.recheck(p)
	for i := 0; newCaps && i < len(b.rules); i++ {
		b.rules[i].load.recheck(p)
	}
	b.refresh(p)
}

// mark adds the person to the sets that their profile names, or takes them out.
func (x *personIndex) mark(p *person, in bool) {
	x.active.SetTo(p.bit, in)
	x.withShare.SetTo(p.bit, in && p.Share != 0)
	x.withOwnCap.SetTo(p.bit, in && p.MaxActive != 0)
	setOf(x.byPresence, p.Presence).SetTo(p.bit, in)
	for _, group := range p.Groups {
		x.members(group).SetTo(p.bit, in)
	}
	for _, role := range p.Roles {
		setOf(x.roles, engine.Fold(role)).SetTo(p.bit, in)
	}
	p.traits = anyTrait
	for skill := range p.eachSkill {
		p.traits |= traitOf(skill)
		setOf(x.skills, skill).SetTo(p.bit, in)
	}
}

// refresh brings up to date the sets that depend on a person's status and the time, and sets their timer.
func (b *Board) refresh(p *person) {
	b.updateStatus(p)
	b.markFreed(p)
	b.changedPeople.checkQualifications(p)
	for it := range p.held {
		b.indexStranded(it)
	}
}

func (b *Board) updateStatus(p *person) {
	if p.dutyUntil <= b.now {
		p.duty, p.dutyUntil = roster.Roster{Profile: p.Profile, Calendar: b.Calendars[engine.Fold(p.Calendar)]}.DutyAt(b.now.Time()), never
		if !p.duty.Until.IsZero() {
			p.dutyUntil = max(instant(p.duty.Until), b.now+1)
		}
	}
	if delete(b.unassignable, p); p.Active && len(p.Unassignable) > 0 {
		b.unassignable[p] = true
	}
	b.ready.SetTo(p.bit, p.Ready)
	b.online.SetTo(p.bit, p.Presence == engine.Online)
	b.changes++
	b.changedPeople.add(personChange{person: p})
	b.requalified = b.requalified || b.offDuty.Test(p.bit) != p.duty.Off
	b.offDuty.SetTo(p.bit, p.duty.Off)
	b.onHoliday.SetTo(p.bit, p.duty.Holiday)
	b.onShift.SetTo(p.bit, p.duty.OnShift)
	b.present.SetTo(p.bit, p.duty.Present)
	b.timers.stop(p.timer)
	p.timer = b.timers.set(min(p.dutyUntil, b.markPaced(p), b.markWrapping(p), b.presenceDue(p)), nil, p)
}

// affectedBy returns the person's items whose offer or reclaim depends on the person's status.
func (b *Board) affectedBy(p *person) (items []*item) {
	for it := range p.held {
		if it.Assignee == "" || b.reclaiming(it) != nil {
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

// inOrder returns everyone by id.
func (x *personIndex) inOrder() []*person {
	if x.unsorted {
		x.sorted, x.unsorted = slices.DeleteFunc(x.sorted, func(p *person) bool { return p.removed }), false
		slices.SortFunc(x.sorted, func(p, q *person) int { return strings.Compare(p.key, q.key) })
		for i, p := range x.sorted {
			p.rank = int32(i)
		}
	}
	return x.sorted
}

func (x *personIndex) isActive(id string) bool {
	p := x.people[engine.Fold(id)]
	return p != nil && p.Active
}
