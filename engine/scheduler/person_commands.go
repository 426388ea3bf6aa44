package scheduler

import (
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

func (b *Board) updatePerson(c engine.UpdatePerson) (answer, error) {
	p, err := b.findPerson(c.ID)
	if err != nil {
		return nil, err
	}
	profile, err := b.MergeProfile(p.Profile, c.Person, func(field, id string) (string, error) {
		deputy, err := b.person(field, id)
		if err != nil {
			return "", err
		}
		return deputy.ID, nil
	})
	if err == nil {
		err = validate.CheckPersonSize(p.Profile, profile, c.Person)
	}
	if err != nil {
		return nil, err
	}
	if claimsAddress(p, profile) {
		if other := b.addressHolder(profile, func(other *person) engine.Profile { return other.Profile }); other != nil {
			return nil, addressTaken(profile, *other)
		}
	}
	if profile.Email == "" && p.Email != "" {
		for _, r := range b.rules {
			if slices.Contains(r.Notify, p.ID) {
				return nil, invalid("email", "cannot be removed, since rule %q notifies %s", r.ID, p.ID)
			}
		}
		for _, s := range b.slas {
			if slices.Contains(s.Notify, p.ID) {
				return nil, invalid("email", "cannot be removed, since SLA %q notifies %s", s.ID, p.ID)
			}
		}
	}
	b.editPerson(p, profile, c.Presence.Given)
	if (c.Presence.Given || c.Ready.Given) && reflect.DeepEqual(c.Person, engine.Person{ID: c.ID, Presence: c.Presence, Ready: c.Ready}) {
		return b.answerWithStatus(p), nil
	}
	return b.answerWithPerson(p), nil
}

// editPerson is changePerson, with a review of what depends on it.
func (b *Board) editPerson(p *person, profile engine.Profile, statesPresence bool) {
	if b.changePerson(p, profile, statesPresence) {
		b.reviewEach(b.affectedBy(p))
	}
}

// changePerson stores a checked profile, and reports whether it differs. Stating a presence counts as a heartbeat.
func (b *Board) changePerson(p *person, profile engine.Profile, statesPresence bool) bool {
	isNew := p.Timezone == ""
	if statesPresence {
		b.markSeen(p)
	}
	if reflect.DeepEqual(p.Profile, profile) {
		return false
	}
	before := p.Profile
	if isNew {
		before = validate.NewProfile(p.ID)
	} else if before.Presence != profile.Presence || before.Ready != profile.Ready {
		p.PresenceAt = b.now
	}
	b.emit(nil, engine.Event{Kind: engine.EventPerson, Person: p.ID, Profile: new(validate.Difference(before, profile))})
	if !isNew && sameButForStatus(before, profile) {
		b.setStatus(p, Status{profile.Presence, profile.Ready})
		b.refresh(p)
		return true
	}
	if p.Email != profile.Email || !maps.Equal(p.Accounts, profile.Accounts) {
		p.Unassignable = nil // they may now match another account
	}
	p.edited, p.Status = true, Status{}
	b.savePerson(p)
	if p.Active != profile.Active {
		b.noteRecipient(p)
	}
	b.setProfile(p, profile)
	b.noteAbsence(p)
	return true
}

// sameButForStatus reports whether two profiles differ in presence and readiness at most.
func sameButForStatus(a, b engine.Profile) bool {
	a.Presence, a.Ready = b.Presence, b.Ready
	return reflect.DeepEqual(a, b)
}
