package scheduler

import "reflect"

// personLog lists the people whose load or status has changed lately, for each census to catch up on. One that is
// from before its start has to be made again.
type personLog struct {
	start  int
	people []*person
}

const maxPersonLog = 8192

func (l *personLog) end() int { return l.start + len(l.people) }

func (l *personLog) since(position int) []*person { return l.people[position-l.start:] }

func (l *personLog) add(p *person) {
	if len(l.people) == maxPersonLog {
		l.start, l.people = l.start+maxPersonLog/2, append(l.people[:0], l.people[maxPersonLog/2:]...)
	}
	l.people = append(l.people, p)
}

// qualifications are what the filters of membership and qualification see of a person.
type qualifications struct {
	active                      bool
	groups, roles, unassignable []string
	skills                      map[string][]string
	levels                      map[string]map[string]int
}

// checkQualifications starts the log again if a person's have changed, since that can affect any lane.
func (l *personLog) checkQualifications(p *person) {
	if now := (qualifications{p.Active, p.Groups, p.Roles, p.Unassignable, p.Skills, p.Levels}); !reflect.DeepEqual(now, p.qualifications) {
		p.qualifications, l.start, l.people = now, l.end()+1, l.people[:0]
	}
}
