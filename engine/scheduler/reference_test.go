package scheduler_test

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

// reference is the behaviour written as plainly as possible: no index, no lane and no timer. Every
// question is answered by looking at every item and every person.
type reference struct {
	now       time.Time
	rules     []engine.Rule
	slas      []engine.SLA
	jobs      engine.Type
	office    refCalendar
	ttl       time.Duration
	agentCap  int
	people    []*refPerson
	items     []*refItem
	deleted   []string // the ids that a new ticket can take
	memos     map[string]refMemo
	instances map[string]int // by the name of a stage
	counter   int
	// decisions lists the automatic assignments and offers since it was last emptied, and alarms the warnings and breaches.
	decisions, alarms []string
	// refuses is set if the next command is to be refused.
	refuses bool
}

type refPerson struct {
	id, role      string
	groups        []string
	levels        map[string]int // by language
	limit         int
	presence      engine.Presence
	ready, active bool
	from, to      int // a daily shift in hours, UTC; none if they are equal
	marks         map[string]engine.Mark
	turn          int
	seen          time.Time
	given         map[string][]time.Time

	caps                            map[string]int
	deputy, calendar                string
	leaveFrom, leaveTo, absentSince time.Time
	wrapUps                         []refWrapUp
	// quarters is their share. ahead is how far they are ahead of it, in 24ths of an item.
	quarters, ahead int
	passed          bool
}

type refMemo struct{ person, ticket string }

type refWrapUp struct {
	rule        string
	until       time.Time
	weight, own int
}

type refTicket struct {
	id, group, status, customer, language string
	priority, amount, weight              int // an amount of 0 is blank
	title, author                         string
	labels                                []string
	deadline                              time.Time
	locked, test                          bool
	holders                               map[string][]string
}

type refItem struct {
	*refTicket
	stage, ownLanguage string
	open               bool
	created            time.Time
	arrival, instance  int
	arriving           bool
	clocks             map[string]*refClock

	assignee, agent, rule, offered, takenFrom, deputyOf string
	rest                                                engine.Duration
	asked, failed, released, ignored                    []string

	waitingSince, heldSince, touched, unavailable, offerUntil, askAgain, takenUntil, callUntil time.Time
}

const agentTimeout = 20 * time.Minute

func (it *refItem) name() string { return engine.Ref{Ticket: it.id, Stage: it.stage}.String() }

func (it *refItem) stageName() string { return strings.Split(it.stage, ":")[0] }

func (m *reference) due(t time.Time) bool { return !t.IsZero() && !t.After(m.now) }

func (m *reference) waited(it *refItem, calendar string, d engine.Duration) bool {
	return m.due(m.after(calendar, it.waitingSince, d))
}

func covers(r engine.Rule, it *refItem) bool {
	return it.open && r.Stage == it.stageName() && (len(r.Groups) == 0 || slices.Contains(r.Groups, it.group)) &&
		(r.Stage != "" || slices.Contains(r.Statuses, it.status)) && meets(r.When, r.Unless, it)
}

func (m *reference) exempt(it *refItem) engine.Reason {
	switch {
	case !it.open:
		return "done"
	case it.test:
		return "test"
	case it.locked:
		return "locked"
	case it.stage == "" && it.group == "":
		return "no_group"
	case !slices.ContainsFunc(m.rules, func(r engine.Rule) bool { return covers(r, it) }):
		return "no_rule"
	}
	return ""
}

// queue returns the items that wait under a rule, in its order.
func (m *reference) queue(r engine.Rule) []*refItem {
	queue := slices.DeleteFunc(slices.Clone(m.items), func(it *refItem) bool {
		return it.waitingSince.IsZero() || it.offered != "" || !covers(r, it) || !m.waited(it, r.Calendar, r.After)
	})
	slices.SortFunc(queue, func(a, b *refItem) int { return m.compare(r, a, b) })
	return queue
}

func (m *reference) compare(r engine.Rule, a, b *refItem) int {
	for _, entry := range r.Order {
		order := cmp.Compare(b.priority, a.priority)
		switch {
		case entry.Worth > 0:
			worth := func(it *refItem) time.Duration {
				return m.now.Sub(it.created) + time.Duration(it.priority)*time.Duration(entry.Worth)
			}
			order = cmp.Compare(worth(b), worth(a))
		case entry.By == "due_at" && m.dueAt(a).IsZero() != m.dueAt(b).IsZero():
			return m.dueAt(b).Compare(m.dueAt(a))
		case entry.By == "due_at":
			order = m.dueAt(b).Compare(m.dueAt(a))
		case entry.By == "amount" && (a.amount == 0) != (b.amount == 0):
			return cmp.Compare(max(b.amount, -b.amount), max(a.amount, -a.amount))
		case entry.By == "amount":
			order = cmp.Compare(b.amount, a.amount)
		}
		if entry.Direction == "asc" || entry.By == "due_at" {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.arrival, b.arrival))
}

// load sums what someone holds under a rule, or without one in all.
func (m *reference) load(holder string, r *engine.Rule) (load int) {
	for _, it := range m.items {
		if it.open && !it.test && cmp.Or(it.assignee, it.offered, it.agent) == holder && (r == nil && (it.agent != "" || !m.parked(it)) || r != nil && covers(*r, it)) {
			load += it.weight
		}
	}
	return load
}

func (m *reference) parked(it *refItem) bool {
	return it.stage == "" && slices.Contains(m.jobs.Parked, it.status)
}

func (m *reference) caps(r engine.Rule, it *refItem, p *refPerson) (rule, own int) {
	rule = 1000
	if r.MaxActive != nil {
		rule = *r.MaxActive
	} else if r.Stage == "" {
		rule = 5
	}
	if m.parked(it) {
		return cmp.Or(p.caps[r.ID], rule), 1000
	}
	return cmp.Or(p.caps[r.ID], rule), cmp.Or(p.limit, 1000)
}

// room returns a person's room for an item under the rule's cap and their own, and with wrapping less their wrap-ups.
func (m *reference) room(r engine.Rule, it *refItem, p *refPerson, wrapping bool) (rule, own int) {
	rule, own = m.caps(r, it, p)
	rule, own = rule-m.load(p.id, &r), own-m.load(p.id, nil)
	for _, w := range p.wrapUps {
		if wrapping && !m.due(w.until) && m.rule(w.rule).WrapUp > 0 {
			if own -= w.own; w.rule == r.ID {
				rule -= w.weight
			}
		}
	}
	return rule, own
}

func (m *reference) free(r engine.Rule, it *refItem, p *refPerson, wrapping bool) int {
	rule, own := m.room(r, it, p, wrapping)
	return min(rule, own)
}

// rule returns a blank one for an id that is not known.
func (m *reference) rule(id string) engine.Rule {
	if i := slices.IndexFunc(m.rules, func(r engine.Rule) bool { return r.ID == id }); i >= 0 {
		return m.rules[i]
	}
	return engine.Rule{}
}

// shift returns whether a person is in one of their shifts, and the date that counts for them.
func (m *reference) shift(p *refPerson) (onShift bool, date string) {
	hour := m.now.Hour()
	if p.to < p.from && hour < p.to {
		return true, m.now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	onShift = p.from <= hour && hour < p.to || p.to < p.from && hour >= p.from || p.from == p.to && p.calendar != "" && m.office.inHours(m.now)
	return onShift, m.now.Format(time.DateOnly)
}

func (m *reference) absent(p *refPerson) bool {
	_, date := m.shift(p)
	return !p.active || p.marks[date] == "absent" || m.due(p.leaveFrom) && !m.due(p.leaveTo)
}

func (m *reference) atWork(r engine.Rule, p *refPerson) bool {
	onShift, date := m.shift(p)
	return !m.absent(p) && (p.calendar == "" || date != m.office.holiday) && (r.Roster == "" || onShift) && (r.Roster != "present" || p.marks[date] == "present")
}

func (m *reference) person(id string) *refPerson {
	if i := slices.IndexFunc(m.people, func(p *refPerson) bool { return p.id == id }); i >= 0 {
		return m.people[i]
	}
	return nil
}

func (m *reference) preferred(r engine.Rule, it *refItem) string {
	switch holders := it.holders[it.stage]; {
	case r.Prefer == nil:
		return ""
	case r.Prefer.Same == "customer":
		return m.memos[it.stageName()+"/"+it.customer].person
	case len(holders) > 0:
		return holders[len(holders)-1]
	}
	return ""
}

// standIn returns the preferred person or, while they are absent, their deputy if they have one.
func (m *reference) standIn(r engine.Rule, it *refItem) *refPerson {
	p := m.person(m.preferred(r, it))
	if p != nil && p.deputy != "" && m.absent(p) {
		return m.person(p.deputy)
	}
	return p
}
