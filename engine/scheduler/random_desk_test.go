package scheduler_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// office changes the reference's calendar, and returns the same for a file.
func (d dice) office(m *reference) []engine.Calendar {
	m.office = refCalendar{from: d.IntN(20), to: 35 + d.IntN(25), holiday: maybe(d, 0.3, "2027-03-02"), reached: map[[2]int64]time.Time{}}
	calendar := engine.Calendar{ID: "office"}
	if m.office.holiday != "" {
		calendar.Holidays = []engine.Leave{{From: m.office.holiday}}
	}
	for hour := range 24 {
		calendar.Hours = append(calendar.Hours, engine.Shift{
			Days: engine.Weekdays, From: fmt.Sprintf("%d:%02d", hour, m.office.from), To: fmt.Sprintf("%d:%02d", hour, m.office.to),
		})
	}
	return []engine.Calendar{calendar}
}

func (d dice) sla(id string, people []*refPerson) engine.SLA {
	s := engine.SLA{
		ID: id, Type: "job", Statuses: maybe(d, 0.5, someOf(d, []string{"new", "open"})), Calendar: maybe(d, 0.5, "office"),
		Warn: maybe(d, 0.6, d.minutes()), Notify: maybe(d, 0.4, []string{people[0].id}), Reclaim: d.chance(0.4),
	}
	if s.Within = s.Warn + 2*d.minutes(); d.chance(0.25) {
		s.Within, s.Due = 0, "deadline"
	}
	if s.When, s.Unless = d.conditions(0.3, "group"); d.chance(0.3) {
		s.Stage, s.Statuses = oneOf(d, "draft", "review"), nil
		s.When, s.Unless = d.conditions(0.3, "status", "instance")
	}
	return s
}

func (d dice) triage(people []*refPerson) (entries []engine.Triage) {
	for range maybe(d, 2*d.options, 1+d.IntN(3)) {
		entry := engine.Triage{Set: engine.Defaults{
			Group: maybe(d, 0.5, oneOf(d, groups...)), Priority: oneOf(d, engine.Priorities[1:]...), Weight: maybe(d, d.heavy, 2),
			Assignee: maybe(d, 0.2, oneOf(d, people...).id), Fields: maybe(d, 0.4, engine.Fields{"language": oneOf(d, languages...)}),
		}}
		entry.When, entry.Unless = d.conditions(0.6, "group", "status")
		entries = append(entries, entry)
	}
	return entries
}

// deskKeys changes a person's caps, share, deputy, calendar and leave.
func (d dice) deskKeys(m *reference, p *refPerson, patch *engine.Person, chance float64) {
	if d.chance(chance) {
		p.caps = maybe(d, 0.7, map[string]int{fmt.Sprint("r", d.IntN(max(len(m.rules), 1))): 1 + d.IntN(5)})
		patch.Caps = engine.Set(p.caps)
	}
	if d.chance(chance) {
		p.quarters = oneOf(d, 1, 2, 3, 4, 8)
		patch.Share = engine.Set(float64(p.quarters) / 4)
	}
	if deputy := oneOf(d, m.people...); deputy != p && d.chance(2*chance) {
		p.deputy, patch.Deputy = deputy.id, engine.Set(deputy.id)
	}
	if d.chance(chance) {
		p.calendar = maybe(d, 0.8, "office")
		if patch.Calendar = engine.Set(p.calendar); d.chance(0.5) {
			p.from, p.to, patch.Shifts = 0, 0, engine.Null[[]engine.Shift]()
		}
	}
	if d.chance(2 * chance) {
		p.leaveFrom = m.now.Truncate(time.Minute).Add(time.Duration(d.minutes()) - 3*time.Minute)
		p.leaveTo = p.leaveFrom.Add(4 * time.Duration(d.minutes()))
		patch.Leave = engine.Set([]engine.Leave{{From: p.leaveFrom.Format("2006-01-02T15:04"), To: p.leaveTo.Format("2006-01-02 15:04")}})
	}
}

func changeSLA(m *reference, d dice) engine.Command {
	if len(m.slas) == 0 {
		return nil
	}
	m.slas = slices.Clone(m.slas)
	i := d.IntN(len(m.slas))
	if id := m.slas[i].ID; d.chance(0.2) {
		m.slas = slices.Delete(m.slas, i, i+1)
		for _, it := range m.items {
			if it.open {
				delete(it.clocks, id)
			}
		}
		return engine.Apply{Remove: engine.Removal{SLAs: []string{id}}}
	}
	m.slas[i] = d.sla(m.slas[i].ID, m.people)
	return engine.Apply{File: engine.Workspace{SLAs: m.slas[i : i+1]}}
}

func changeOffice(m *reference, d dice) engine.Command {
	if !d.chance(d.options) {
		return nil
	}
	return engine.Apply{File: engine.Workspace{Calendars: d.office(m)}}
}

func transfer(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.open && it.assignee+it.agent != "" })
	if it == nil {
		return nil
	}
	command := engine.Transfer{Ref: it.ref(), Person: it.assignee}
	if p := oneOf(d, m.people...); d.chance(0.6) {
		command.To = p.id
		rule, allowed := m.mayReceive(it, p)
		if m.refuses = p.id == it.assignee || !allowed; !m.refuses {
			it.failed = append(it.failed, it.agent)
			m.give(it, p.id, rule)
		}
		return command
	}
	if it.agent != "" {
		m.takeFromAgent(it)
	} else {
		m.give(it, "", "")
		it.released = []string{command.Person}
	}
	if it.stage == "" && d.chance(0.5) {
		it.group = oneOf(d, groups...)
		command.Group = it.group
		m.touch(it.refTicket)
	}
	return command
}

// mayReceive reports whether a transfer to the person is allowed, and by which rule.
func (m *reference) mayReceive(it *refItem, p *refPerson) (rule string, allowed bool) {
	for _, r := range m.withASay(it) {
		if passesAll(m.judge(r, it, p, ownGroups(r, it), m.keptBefore(r, it))[:reservedFilter+1]) {
			return r.ID, true
		}
	}
	return "", p.active && len(m.withASay(it)) == 0
}

func next(m *reference, d dice) engine.Command {
	p := oneOf(d, m.people...)
	for _, r := range m.rules {
		if !r.Pull {
			continue
		}
		for _, it := range m.queue(r) {
			if verdicts := m.chain(r, it, p, ownGroups(r, it), m.keptBefore(r, it)); passesAll(verdicts[:len(verdicts)-1]) {
				m.countPace(r, p)
				m.give(it, p.id, r.ID)
				return engine.Next{Person: p.id}
			}
		}
	}
	return engine.Next{Person: p.id}
}

// keptBefore returns the room that is kept for items ahead of one in a settled workspace.
func (m *reference) keptBefore(rule engine.Rule, item *refItem) (ahead []kept) {
	for _, r := range m.rules {
		for _, it := range m.queue(r) {
			if r.ID != rule.ID || m.compare(r, it, item) < 0 {
				ahead = m.keep(r, it, ahead)
			}
		}
		if r.ID == rule.ID {
			break
		}
	}
	return ahead
}
