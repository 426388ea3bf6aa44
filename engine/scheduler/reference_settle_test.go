package scheduler_test

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

func (m *reference) agentFits(it *refItem, agent string) bool {
	return agent != "" && !slices.Contains(it.failed, agent) && m.load(agent, nil)+it.weight <= m.agentCap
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
				m.giveToAgent(it, r.Agent, r.ID)
				return nil
			}
			if p, passing := m.pick(r, it, ahead); p != nil {
				m.decide(r, it, p)
				for _, q := range passing {
					q.turn, q.passed = p.turn, true
				}
				return nil
			}
			reasons[it] = m.firstToEmpty(r, it, ownGroups(r, it), ahead)
			if own := []engine.Reason{"no_members", "reserved", "paced", "declined", "awaiting_preferred", "awaiting_pull"}; !slices.Contains(own, reasons[it]) && r.FromGroups == nil {
				if reasons[it] = m.firstToEmpty(r, it, r.Groups, ahead); reasons[it] == "awaiting_pull" {
					reasons[it] = "group_unavailable"
				}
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
				if covers(other, it) && m.waited(it, other.Calendar, other.After) {
					if last = other.ID; other.After == 0 || other.Fallback != nil {
						fallback = other.Fallback
					}
				}
			}
			if last != r.ID || fallback == nil || !m.waited(it, "", fallback.After) || slices.Contains(it.failed, fallback.Agent) || saving[fallback.Agent] ||
				fallback.Only == nil && (reasons[it] == "awaiting_preferred" || reasons[it] == "awaiting_pull" && fallback.After == 0) ||
				fallback.Only != nil && !slices.Contains(fallback.Only, reasons[it]) {
				continue
			}
			if m.agentFits(it, fallback.Agent) {
				m.giveToAgent(it, fallback.Agent, r.ID)
				return true
			}
			saving[fallback.Agent] = it.weight <= m.agentCap
		}
	}
	return false
}

func (m *reference) decide(r engine.Rule, it *refItem, p *refPerson) {
	m.decisions = append(m.decisions, it.name()+" to "+p.id)
	m.countPace(r, p)
	if r.Offer == 0 {
		m.give(it, p.id, r.ID)
		return
	}
	m.counter++
	p.turn, p.passed = m.counter, false
	it.offered, it.rule, it.offerUntil, it.askAgain = p.id, r.ID, m.now.Add(time.Duration(r.Offer)), time.Time{}
}

func (m *reference) countPace(r engine.Rule, p *refPerson) {
	if r.Pace != nil {
		p.given[r.ID] = append(p.given[r.ID], m.now)
	}
}

func (m *reference) giveByHand(it *refItem, person string) {
	m.give(it, person, "")
	it.ignored = nil
}

// give changes the holder to a person, or to nobody.
func (m *reference) give(it *refItem, person, rule string) {
	*it = refItem{
		refTicket: it.refTicket, stage: it.stage, ownLanguage: it.ownLanguage, open: it.open, created: it.created, arrival: it.arrival,
		failed: it.failed, assignee: person, rule: rule, touched: m.now, heldSince: m.now,
		instance: it.instance, arriving: it.arriving, clocks: it.clocks, ignored: it.ignored, rest: it.rest,
	}
	if person == "" {
		return
	}
	m.counter++
	m.person(person).turn, m.person(person).passed = m.counter, false
	if it.stage != "" {
		it.holders[it.stage] = append(it.holders[it.stage], person)
	}
	if it.customer != "" && !it.test && m.prefersCustomers() {
		m.memos[it.stageName()+"/"+it.customer] = refMemo{person, it.id}
	}
}

func (m *reference) prefersCustomers() bool {
	return slices.ContainsFunc(m.rules, func(r engine.Rule) bool { return r.Prefer != nil && r.Prefer.Same == "customer" })
}

func (m *reference) giveToAgent(it *refItem, agent, rule string) {
	m.decisions = append(m.decisions, it.name()+" to "+agent)
	m.give(it, "", rule)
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
		it.askAgain = m.now.Add(time.Duration(m.rule(it.rule).Offer))
	}
	it.offered, it.rule, it.offerUntil = "", "", time.Time{}
}
