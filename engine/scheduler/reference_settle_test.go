package scheduler_test

import (
	"cmp"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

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
