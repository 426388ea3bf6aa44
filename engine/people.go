package engine

import (
	"maps"
	"reflect"
	"slices"
)

func (UpdatePerson) needs(*Board) Needs { return Needs{} }

func (c UpdatePerson) run(b *Board) (func() Result, error) {
	p, err := b.subject(c.Person.ID)
	if err != nil {
		return nil, err
	}
	profile, err := b.mergeProfile(p.Profile, c.Person)
	if err != nil {
		return nil, err
	}
	if profile.Email == "" && p.Email != "" {
		for _, r := range b.rules {
			if slices.Contains(r.Notify, p.ID) {
				return nil, invalid("email", "cannot be removed, since rule %q notifies %s", r.ID, p.ID)
			}
		}
	}
	b.editPerson(p, profile, c.Person.Presence.Given)
	return b.answerWithPerson(p), nil
}

// editPerson stores a checked profile, and reports whether it differs. Stating a presence counts as a heartbeat.
func (b *Board) editPerson(p *person, profile Profile, statesPresence bool) bool {
	isNew := p.Timezone == ""
	if statesPresence {
		b.see(p)
	}
	if reflect.DeepEqual(p.Profile, profile) {
		return false
	}
	before := p.Profile
	if isNew {
		before = newProfile(p.ID)
	} else if before.Presence != profile.Presence || before.Ready != profile.Ready {
		p.PresenceAt = b.now
	}
	b.emit(nil, Event{Kind: EventPerson, Person: p.ID, Profile: new(difference(before, profile))})
	p.edited = true
	b.savePerson(p)
	if p.Active != profile.Active {
		b.noteRecipient(p)
	}
	b.setProfile(p, profile)
	b.reviewEach(b.affectedBy(p))
	return true
}

// Patch returns the update that would make this person from nothing.
func (p Profile) Patch() Person { return difference(newProfile(p.ID), p) }

// difference returns the patch that turns one profile into another.
func difference(old, now Profile) Person {
	patch := Person{
		ID: now.ID, Name: changedKey(old.Name, now.Name), Email: changedKey(old.Email, now.Email),
		Groups: changedKey(old.Groups, now.Groups), Roles: changedKey(old.Roles, now.Roles),
		Skills: changedKey(old.Skills, now.Skills), Levels: changedKey(old.Levels, now.Levels),
		MaxActive: changedKey(old.MaxActive, now.MaxActive), Presence: changedKey(old.Presence, now.Presence),
		Ready: changedKey(old.Ready, now.Ready), Active: changedKey(old.Active, now.Active),
		Timezone: changedKey(old.Timezone, now.Timezone),
		Shifts:   changedKey(old.Shifts, now.Shifts), Leave: changedKey(old.Leave, now.Leave),
	}
	marks := map[string]Mark{}
	for date := range old.Attendance {
		marks[date] = ""
	}
	maps.Copy(marks, now.Attendance)
	maps.DeleteFunc(marks, func(date string, mark Mark) bool { return old.Attendance[date] == mark })
	if len(marks) > 0 {
		patch.Attendance = Set(marks)
	}
	return patch
}

// changedKey returns the key that turns one value into another. A value that became blank is null.
func changedKey[T any](old, now T) Opt[T] {
	switch value := reflect.ValueOf(now); {
	case reflect.DeepEqual(old, now):
		return Opt[T]{}
	case value.IsZero() && value.Kind() != reflect.Bool:
		return Null[T]()
	}
	return Set(now)
}
