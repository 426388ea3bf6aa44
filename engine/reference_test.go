package engine_test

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

type kept struct {
	person, rule string
	personal     bool
}

type verdict struct {
	reason engine.Reason
	passes bool
}

// The positions in what judge returns.
const (
	lastQualification, lastAvailability, capFilter = 5, 8, 9
)

// judge runs the chain for one person, taking members from the given groups.
func (m *reference) judge(r engine.Rule, it *refItem, p *refPerson, groups []string, ahead []kept) []verdict {
	language := cmp.Or(it.ownLanguage, it.language)
	earlier := false
	for stage, holders := range it.holders {
		name, key, _ := strings.Cut(stage, ":")
		_, own, _ := strings.Cut(it.stage, ":")
		earlier = earlier || slices.Contains(r.NotHolderOf, name) && (key == own || key == "" || own == "") && slices.Contains(holders, p.id)
	}
	paced := r.Pace != nil && len(slices.DeleteFunc(slices.Clone(p.given[r.ID]), func(t time.Time) bool {
		return m.due(t.Add(time.Duration(r.Pace.Per)))
	})) >= r.Pace.Count
	return []verdict{
		{"no_members", p.active && (groups == nil || slices.ContainsFunc(groups, func(g string) bool { return slices.Contains(p.groups, g) }))},
		{"no_members", !slices.Contains(r.Exclude, p.id)},
		{"no_role", r.Role == "" || r.Role == p.role},
		{"no_language", r.Language == "" || language == "" || p.levels[language] >= max(r.MinLevel, 1)},
		{"four_eyes", !earlier},
		{"taken_back", it.takenFrom != p.id},
		{"off_roster", m.atWork(r, p)},
		{"none_ready", !r.RequireReady || p.ready},
		{"none_online", !r.RequireOnline || p.presence == "online"},
		{"at_capacity", m.room(r, p) >= it.weight},
		{"reserved", !slices.ContainsFunc(ahead, func(k kept) bool { return k.person == p.id && (k.rule == r.ID || k.personal) })},
		{"paced", !paced},
		{"declined", r.Offer == 0 || !slices.Contains(it.asked, p.id)},
	}
}

func passesAll(verdicts []verdict) bool {
	return !slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.passes })
}

func ownGroups(r engine.Rule, it *refItem) []string {
	if r.FromGroups != nil || r.Groups == nil {
		return r.FromGroups
	}
	return []string{it.group}
}

// chain is judge with the last filter, which depends on the others.
func (m *reference) chain(r engine.Rule, it *refItem, p *refPerson, groups []string, ahead []kept) []verdict {
	awaited := m.person(m.preferred(r, it))
	waits := awaited != nil && !m.waited(it, r.Prefer.Wait) && !slices.Contains(it.asked, awaited.id) &&
		passesAll(m.judge(r, it, awaited, ownGroups(r, it), nil)[:lastQualification+1])
	return append(m.judge(r, it, p, groups, ahead), verdict{"awaiting_preferred", !waits || awaited == p})
}

// firstToEmpty returns the reason of the first filter that leaves nobody.
func (m *reference) firstToEmpty(r engine.Rule, it *refItem, groups []string, ahead []kept) engine.Reason {
	furthest, reason := -1, engine.Reason("no_members")
	for _, p := range m.people {
		verdicts := m.chain(r, it, p, groups, ahead)
		failed := slices.IndexFunc(verdicts, func(v verdict) bool { return !v.passes })
		if failed < 0 {
			return "group_unavailable"
		} else if failed > furthest {
			furthest, reason = failed, verdicts[failed].reason
		}
	}
	return reason
}

func (m *reference) pick(r engine.Rule, it *refItem, ahead []kept) *refPerson {
	left := slices.DeleteFunc(slices.Clone(m.people), func(p *refPerson) bool { return !passesAll(m.chain(r, it, p, ownGroups(r, it), ahead)) })
	if len(left) == 0 {
		return nil
	}
	if preferred := m.person(m.preferred(r, it)); slices.Contains(left, preferred) {
		return preferred
	}
	return slices.MinFunc(left, func(p, q *refPerson) int {
		var byLevel, byLoad int
		if language := cmp.Or(it.ownLanguage, it.language); r.Pick == "most-skilled" {
			byLevel = q.levels[language] - p.levels[language]
		}
		if r.Pick != "round-robin" {
			byLoad = m.load(p.id, &r) - m.load(q.id, &r)
		}
		return cmp.Or(byLevel, byLoad, p.turn-q.turn, strings.Compare(p.id, q.id))
	})
}

func (m *reference) keep(r engine.Rule, it *refItem, ahead []kept) []kept {
	var best *refPerson
	for _, p := range m.people {
		rule, own := m.caps(r, p)
		others := slices.Delete(m.chain(r, it, p, ownGroups(r, it), ahead), capFilter, capFilter+1)
		if it.weight > 1 && passesAll(others) && min(rule, own) >= it.weight && m.room(r, p) > 0 && (best == nil || m.room(r, p) > m.room(r, best)) {
			best = p
		}
	}
	if best == nil {
		return ahead
	}
	return append(ahead, kept{best.id, r.ID, best.limit > 0 && best.limit-m.load(best.id, nil) < it.weight})
}

func (m *reference) agentFits(it *refItem, agent string) bool {
	return agent != "" && !slices.Contains(it.failed, agent) && m.load(agent, nil)+it.weight <= agentCap
}

// settle makes the first possible assignment, again and again. It returns the waiting items' reasons.
func (m *reference) settle() map[*refItem]engine.Reason {
	for {
		m.passTime()
		if reasons := m.servePeople(); reasons != nil && !m.serveFallback(reasons) {
			return reasons
		}
	}
}

// servePeople returns nil if it assigned something.
func (m *reference) servePeople() map[*refItem]engine.Reason {
	var ahead []kept
	reasons := map[*refItem]engine.Reason{}
	for _, r := range m.rules {
		for _, it := range m.queue(r) {
			if m.agentFits(it, r.Agent) {
				m.giveToAgent(it, r.Agent)
				return nil
			}
			if p := m.pick(r, it, ahead); p != nil {
				m.decide(r, it, p)
				return nil
			}
			reasons[it] = m.firstToEmpty(r, it, ownGroups(r, it), ahead)
			if own := []engine.Reason{"no_members", "reserved", "paced", "declined", "awaiting_preferred"}; !slices.Contains(own, reasons[it]) && r.FromGroups == nil {
				reasons[it] = m.firstToEmpty(r, it, r.Groups, ahead)
			}
			ahead = m.keep(r, it, ahead)
		}
	}
	return reasons
}

func (m *reference) serveFallback(reasons map[*refItem]engine.Reason) bool {
	saving := map[string]bool{}
	for _, r := range m.rules {
		for _, it := range m.queue(r) {
			var last string
			var fallback *engine.Fallback
			for _, other := range m.rules {
				if covers(other, it) && m.waited(it, other.After) {
					if last = other.ID; other.After == 0 || other.Fallback != nil {
						fallback = other.Fallback
					}
				}
			}
			if last != r.ID || fallback == nil || !m.waited(it, fallback.After) || slices.Contains(it.failed, fallback.Agent) || saving[fallback.Agent] ||
				fallback.Only == nil && reasons[it] == "awaiting_preferred" || fallback.Only != nil && !slices.Contains(fallback.Only, reasons[it]) {
				continue
			}
			if m.agentFits(it, fallback.Agent) {
				m.giveToAgent(it, fallback.Agent)
				return true
			}
			saving[fallback.Agent] = it.weight <= agentCap
		}
	}
	return false
}

func (m *reference) decide(r engine.Rule, it *refItem, p *refPerson) {
	m.decisions = append(m.decisions, it.name()+" to "+p.id)
	if r.Pace != nil {
		p.given[r.ID] = append(p.given[r.ID], m.now)
	}
	if r.Offer == 0 {
		m.give(it, p.id, r.ID)
		return
	}
	m.counter++
	p.turn, it.offered, it.rule, it.offerUntil, it.askAgain = m.counter, p.id, r.ID, m.now.Add(time.Duration(r.Offer)), time.Time{}
}

// give changes the holder to a person, or to nobody.
func (m *reference) give(it *refItem, person, rule string) {
	*it = refItem{
		refTicket: it.refTicket, stage: it.stage, ownLanguage: it.ownLanguage, open: it.open, created: it.created, arrival: it.arrival,
		failed: it.failed, assignee: person, rule: rule, touched: m.now,
	}
	if person == "" {
		return
	}
	m.counter++
	m.person(person).turn = m.counter
	if it.stage != "" {
		it.holders[it.stage] = append(it.holders[it.stage], person)
	}
	if it.customer != "" && !it.test && slices.ContainsFunc(m.rules, func(r engine.Rule) bool { return r.Prefer != nil && r.Prefer.Same == "customer" }) {
		m.memos[it.stageName()+"/"+it.customer] = person
	}
}

func (m *reference) giveToAgent(it *refItem, agent string) {
	m.decisions = append(m.decisions, it.name()+" to "+agent)
	m.give(it, "", "")
	it.agent, it.callUntil = agent, m.now.Add(agentTimeout)
}

func (m *reference) takeFromAgent(it *refItem) {
	it.failed = append(it.failed, it.agent)
	m.give(it, "", "")
}

func (m *reference) endOffer(it *refItem, passed bool) {
	if passed {
		it.asked = append(it.asked, it.offered)
	}
	if len(it.asked) > 0 {
		it.askAgain = m.now
		if i := slices.IndexFunc(m.rules, func(r engine.Rule) bool { return r.ID == it.rule }); i >= 0 {
			it.askAgain = m.now.Add(time.Duration(m.rules[i].Offer))
		}
	}
	it.offered, it.rule, it.offerUntil = "", "", time.Time{}
}

// passTime does whatever is due, and starts and stops waits.
func (m *reference) passTime() {
	for _, p := range m.people {
		if m.ttl > 0 && m.due(p.seen.Add(m.ttl)) {
			p.presence = "offline"
		}
	}
	for _, it := range m.items {
		if it.open {
			m.lapse(it)
		}
		if it.assignee != "" || it.agent != "" || m.exempt(it) != "" {
			it.waitingSince, it.asked, it.askAgain = time.Time{}, nil, time.Time{}
		} else if it.waitingSince.IsZero() {
			it.waitingSince = m.now
		}
	}
}

func (m *reference) lapse(it *refItem) {
	var r engine.Rule
	var verdicts []verdict
	if i := slices.IndexFunc(m.rules, func(r engine.Rule) bool { return r.ID == it.rule && covers(r, it) }); i >= 0 && m.exempt(it) == "" {
		r = m.rules[i]
		verdicts = m.judge(r, it, m.person(cmp.Or(it.assignee, it.offered)), ownGroups(r, it), nil)[:lastAvailability+1]
	}
	if it.offered != "" && (r.Offer == 0 || !passesAll(verdicts)) {
		m.endOffer(it, false)
	}
	reclaims := r.Reclaim != nil && it.assignee != ""
	if !reclaims || r.Reclaim.Unavailable == 0 || verdicts[0].passes && passesAll(verdicts[lastQualification+1:]) {
		it.unavailable = time.Time{}
	} else if it.unavailable.IsZero() {
		it.unavailable = m.now
	}
	if m.due(it.callUntil) {
		m.takeFromAgent(it)
	}
	if m.due(it.offerUntil) {
		m.endOffer(it, true)
	}
	if m.due(it.askAgain) {
		it.asked, it.askAgain = nil, time.Time{}
	}
	if reclaims {
		m.reclaim(it, time.Duration(r.Reclaim.Unavailable), time.Duration(r.Reclaim.Untouched))
	}
	if m.due(it.takenUntil) {
		it.takenFrom, it.takenUntil = "", time.Time{}
	}
}

func (m *reference) reclaim(it *refItem, unavailable, untouched time.Duration) {
	away := !it.unavailable.IsZero() && m.due(it.unavailable.Add(unavailable))
	idle := untouched > 0 && m.due(it.touched.Add(untouched))
	awayFirst := away && (!idle || !it.touched.Add(untouched).Before(it.unavailable.Add(unavailable)))
	if holder := it.assignee; away || idle {
		m.give(it, "", "")
		if it.takenFrom = holder; awayFirst {
			it.takenUntil = m.now.Add(unavailable)
		}
	}
}
