package scheduler

import "github.com/allot/allot/engine"

// absent reports whether a person is on leave, marked absent or inactive. A holiday or the end of a shift is no absence.
func (p *person) absent() bool { return !p.Active || p.duty.Off }

// noteAbsence starts or stops the clock that reclaim.absent reads.
func (b *Board) noteAbsence(p *person) {
	if p.absent() == (p.AbsentSince != 0) {
		return
	}
	if p.AbsentSince = 0; p.absent() {
		p.AbsentSince = b.now
	}
	b.savePerson(p)
}

// deputyOf returns a person's deputy, or nil.
func (x *personIndex) deputyOf(id string) *person {
	if p := x.people[engine.Fold(id)]; p != nil {
		return x.people[engine.Fold(p.Deputy)]
	}
	return nil
}

// standIn returns the person with a folded id or, while they are absent, their deputy if they have one.
func (x *personIndex) standIn(key string) *person {
	p := x.people[key]
	if p != nil && p.Deputy != "" && p.absent() {
		return x.deputyOf(key)
	}
	return p
}
