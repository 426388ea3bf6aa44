package engine

import "cmp"

func (SetPresence) needs(*Board) Needs { return Needs{} }

func (c SetPresence) run(b *Board) (func() Result, error) {
	p, err := b.subject(c.Person)
	if err != nil {
		return nil, within("person", err)
	}
	profile, err := b.mergeProfile(p.Profile, Person{Presence: c.Presence, Ready: c.Ready})
	if err != nil {
		return nil, err
	}
	if c.At.IsZero() {
		b.editPerson(p, profile, c.Presence.Given)
	} else if instant(c.At) >= p.PresenceAt {
		b.editPerson(p, profile, c.Presence.Given)
		p.PresenceAt = instant(c.At)
		b.savePerson(p)
	}
	return b.answerWithPerson(p), nil
}

func (Heartbeat) needs(*Board) Needs { return Needs{} }

func (c Heartbeat) run(b *Board) (func() Result, error) {
	p, err := b.subject(c.Person)
	if err != nil {
		return nil, err
	}
	profile := p.Profile
	profile.Presence = cmp.Or(p.Lapsed, p.Presence)
	b.editPerson(p, profile, true)
	return b.answerWithPerson(p), nil
}

// see notes that the person is there.
func (b *Board) see(p *person) {
	if b.spec.PresenceTTL.Value > 0 || p.Lapsed != "" {
		p.Seen, p.Lapsed = b.now, ""
		b.savePerson(p)
		b.mindClock(p)
	}
}

func (b *Board) presenceDue(p *person) Instant {
	if ttl := b.spec.PresenceTTL.Value; ttl > 0 && p.Presence != Offline && p.Presence != "" {
		return p.Seen.add(ttl)
	}
	return never
}

func (b *Board) lapsePresence(p *person) {
	if b.presenceDue(p) > b.now {
		return
	}
	p.Lapsed, p.Presence, p.edited = p.Presence, Offline, true
	b.savePerson(p)
	b.emit(nil, Event{Kind: EventPerson, Actor: System, Person: p.ID, How: HowTimedOut, Profile: &Person{ID: p.ID, Presence: Set(Offline)}})
}
