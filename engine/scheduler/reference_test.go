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
	now     time.Time
	rules   []engine.Rule
	ttl     time.Duration
	people  []*refPerson
	items   []*refItem
	deleted []string // the ids that a new ticket can take
	memos   map[string]string
	counter int
	// decisions lists the automatic assignments and offers since it was last emptied.
	decisions []string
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
}

type refTicket struct {
	id, group, status, customer, language string
	priority, amount, weight              int // an amount of 0 is blank
	locked, test                          bool
	holders                               map[string][]string
}

type refItem struct {
	*refTicket
	stage, ownLanguage string
	open               bool
	created            time.Time
	arrival            int

	assignee, agent, rule, offered, takenFrom string
	asked, failed                             []string

	waitingSince, touched, unavailable, offerUntil, askAgain, takenUntil, callUntil time.Time
}

const agentCap, agentTimeout = 3, 20 * time.Minute

func (it *refItem) name() string { return engine.Ref{Ticket: it.id, Stage: it.stage}.String() }

func (it *refItem) stageName() string { return strings.Split(it.stage, ":")[0] }

func (m *reference) due(t time.Time) bool { return !t.IsZero() && !t.After(m.now) }

func (m *reference) waited(it *refItem, d engine.Duration) bool {
	return m.due(it.waitingSince.Add(time.Duration(d)))
}

func covers(r engine.Rule, it *refItem) bool {
	return it.open && r.Stage == it.stageName() && (len(r.Groups) == 0 || slices.Contains(r.Groups, it.group)) &&
		(r.Stage != "" || slices.Contains(r.Statuses, it.status))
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
		return it.waitingSince.IsZero() || it.offered != "" || !covers(r, it) || !m.waited(it, r.After)
	})
	slices.SortFunc(queue, func(a, b *refItem) int {
		for _, entry := range r.Order {
			order := cmp.Compare(b.priority, a.priority)
			switch {
			case entry.Worth > 0:
				worth := func(it *refItem) time.Duration {
					return m.now.Sub(it.created) + time.Duration(it.priority)*time.Duration(entry.Worth)
				}
				order = cmp.Compare(worth(b), worth(a))
			case entry.By == "amount" && (a.amount == 0) != (b.amount == 0):
				return cmp.Compare(max(b.amount, -b.amount), max(a.amount, -a.amount))
			case entry.By == "amount":
				order = cmp.Compare(b.amount, a.amount)
			}
			if entry.Direction == "asc" {
				order = -order
			}
			if order != 0 {
				return order
			}
		}
		return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.arrival, b.arrival))
	})
	return queue
}

// load sums what someone holds under a rule, or without one in all.
func (m *reference) load(holder string, r *engine.Rule) (load int) {
	for _, it := range m.items {
		if it.open && !it.test && cmp.Or(it.assignee, it.offered, it.agent) == holder && (r == nil || covers(*r, it)) {
			load += it.weight
		}
	}
	return load
}

func (m *reference) caps(r engine.Rule, p *refPerson) (rule, own int) {
	rule = 1000
	if r.MaxActive != nil {
		rule = *r.MaxActive
	} else if r.Stage == "" {
		rule = 5
	}
	return rule, cmp.Or(p.limit, 1000)
}

func (m *reference) room(r engine.Rule, p *refPerson) int {
	rule, own := m.caps(r, p)
	return min(rule-m.load(p.id, &r), own-m.load(p.id, nil))
}

func (m *reference) atWork(r engine.Rule, p *refPerson) bool {
	hour, date := m.now.Hour(), m.now.Format(time.DateOnly)
	onShift := p.from <= hour && hour < p.to || p.to < p.from && hour >= p.from
	if p.to < p.from && hour < p.to {
		onShift, date = true, m.now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	return p.marks[date] != "absent" && (r.Roster == "" || onShift) && (r.Roster != "present" || p.marks[date] == "present")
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
		return m.memos[it.stageName()+"/"+it.customer]
	case len(holders) > 0:
		return holders[len(holders)-1]
	}
	return ""
}
