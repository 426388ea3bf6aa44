package scheduler

import "reflect"

// personLog lists the people who have changed lately, for each census to catch up on. One that is from before its start
// has to be made again.
type personLog struct {
	start   int
	changes []personChange
}

type personChange struct {
	person *person
	// before is nil unless their qualifications have changed, and not only their load or status.
	before *qualifications
}

const maxPersonLog = 8192

func (l *personLog) end() int { return l.start + len(l.changes) }

func (l *personLog) since(position int) []personChange { return l.changes[position-l.start:] }

func (l *personLog) add(change personChange) {
	if len(l.changes) == maxPersonLog {
		l.start, l.changes = l.start+maxPersonLog/2, append(l.changes[:0], l.changes[maxPersonLog/2:]...)
	}
	l.changes = append(l.changes, change)
}

// qualifications are what the filters of membership and qualification see of a person.
type qualifications struct {
	active                      bool
	groups, roles, unassignable []string
	skills                      map[string][]string
	levels                      map[string]map[string]int
}

// checkQualifications adds a person to the log if theirs have changed.
func (l *personLog) checkQualifications(p *person) {
	if now := (qualifications{p.Active, p.Groups, p.Roles, p.Unassignable, p.Skills, p.Levels}); !reflect.DeepEqual(now, p.qualifications) {
		l.add(personChange{p, new(p.qualifications)})
		p.qualifications = now
	}
}
