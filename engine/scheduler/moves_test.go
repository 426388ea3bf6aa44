package scheduler_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// A move changes the reference at random, and returns the command that should do the same. It
// returns nil if it has nothing to act on.
type move func(*reference, dice) engine.Command

var moves = []move{
	create, create, create, create, update, update, update, activate, activate, activate, complete, complete,
	changePerson, changePerson, changeRule, override, overrideToAgent, respond, respond, answer, release, remove, createAgain,
	transfer, transfer, next, next, changeSLA, changeOffice, hire, changeRuleKey, changeRuleKey, swapRules, changeAgentCap, changeTTL,
}

func setUp(m *reference, d dice) engine.Command {
	file := baseWorkspace()
	m.agentCap = *file.Agents[0].MaxActive
	for range 2 + d.IntN(5) {
		file.People = append(file.People, m.addPerson(d))
	}
	for i := range maybe(d, 2*d.options, 1+d.IntN(3)) {
		m.slas = append(m.slas, d.sla(fmt.Sprint("s", i), m.people))
	}
	file.Types[0].Parked, file.Types[0].Triage = maybe(d, d.options, []string{"open"}), d.triage(m.people)
	m.jobs, file.SLAs, file.Calendars = file.Types[0], m.slas, d.office(m)
	for i := range 1 + d.IntN(5) {
		m.rules = append(m.rules, d.rule(fmt.Sprintf("r%d", i), m.people))
	}
	if d.chance(d.options) {
		m.ttl, file.PresenceTTL = time.Hour, engine.Set(engine.Duration(time.Hour))
	}
	file.Rules = m.rules
	return engine.Apply{File: file}
}

func (m *reference) addPerson(d dice) engine.Person {
	p := &refPerson{id: fmt.Sprint("p", len(m.people)), quarters: 4, marks: map[string]engine.Mark{}, given: map[string][]time.Time{}}
	m.people = append(m.people, p)
	return d.person(m, p, 1)
}

// hire adds someone whom tickets may already name.
func hire(m *reference, d dice) engine.Command {
	if len(m.people) > 6 || !d.chance(0.3) {
		return nil
	}
	return engine.Apply{File: engine.Workspace{People: []engine.Person{m.addPerson(d)}}}
}

func (m *reference) anyItem(d dice, wanted func(*refItem) bool) *refItem {
	if found := slices.DeleteFunc(slices.Clone(m.items), func(it *refItem) bool { return !wanted(it) }); len(found) > 0 {
		return oneOf(d, found...)
	}
	return nil
}

func (it *refItem) ref() engine.Ref { return engine.Ref{Ticket: it.id, Stage: it.stage} }

func (m *reference) add(it *refItem) *refItem {
	m.counter++
	it.open, it.created, it.arrival, it.arriving = true, m.now, m.counter, true
	m.items = append(m.items, it)
	return it
}

func (m *reference) close(ticket *refTicket) {
	for _, it := range m.items {
		if it.refTicket == ticket {
			it.open, it.offered, it.offerUntil, it.callUntil, it.unavailable = false, "", time.Time{}, time.Time{}, time.Time{}
			if it.ignored = nil; it.assignee == "" {
				it.rule = ""
			}
		}
	}
}

func create(m *reference, d dice) engine.Command {
	var put engine.Put
	for range oneOf(d, 1, 1, 2, 6) {
		it := m.add(&refItem{refTicket: &refTicket{id: fmt.Sprintf("t%d", m.counter), status: "new", holders: map[string][]string{}}})
		patch := d.ticket(it.refTicket, m.now, 1)
		if d.chance(0.2) {
			it.created = m.now.Add(-time.Duration(d.minutes()))
			patch.CreatedAt = engine.Set(it.created)
		}
		if d.chance(0.1) {
			m.giveByHand(it, oneOf(d, m.people...).id)
			patch.Assignee = engine.Set(it.assignee)
		}
		m.triage(it, patch, it.assignee != "")
		put.Tickets = append(put.Tickets, patch)
	}
	return put
}

func update(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.stage == "" && (it.open || d.chance(0.1)) })
	if it == nil {
		return nil
	}
	wrapUp, assignee, agent := m.startWrapUp(it), it.assignee, it.agent
	barred := slices.Concat(it.released, it.ignored, []string{it.takenFrom})
	patch := d.ticket(it.refTicket, m.now, 0.15)
	it.status = oneOf(d, it.status, "open", "done", "done")
	switch patch.Status = engine.Set(it.status); {
	case it.status == "done":
		wrapUp()
		m.close(it.refTicket)
	case !it.open:
		if it.open, it.clocks = true, nil; agent != "" || assignee != "" && !m.person(assignee).active {
			m.give(it, "", "")
		}
	}
	if it.open && d.chance(0.15) {
		if patch.Assignee = engine.Set(maybe(d, 0.5, oneOf(d, m.people...).id)); patch.Assignee.Value != assignee {
			assignee = patch.Assignee.Value
			m.giveByHand(it, assignee)
		}
	}
	if it.group == "" {
		m.triage(it, patch, assignee+agent != "", barred...)
	}
	m.touch(it.refTicket)
	return engine.Update{Ticket: patch}
}

func (m *reference) touch(ticket *refTicket) {
	for _, it := range m.items {
		if it.refTicket == ticket && it.open {
			it.touched = m.now
		}
	}
}

func remove(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.stage == "" })
	if it == nil {
		return nil
	}
	m.items = slices.DeleteFunc(m.items, func(other *refItem) bool { return other.refTicket == it.refTicket })
	m.deleted = append(m.deleted, it.id)
	maps.DeleteFunc(m.memos, func(_ string, memo refMemo) bool { return memo.ticket == it.id })
	return engine.Delete{Ticket: it.id}
}

func createAgain(m *reference, d dice) engine.Command {
	if len(m.deleted) == 0 {
		return nil
	}
	it := m.add(&refItem{refTicket: &refTicket{id: m.deleted[0], status: "new", holders: map[string][]string{}}})
	m.deleted = m.deleted[1:]
	patch := d.ticket(it.refTicket, m.now, 1)
	m.triage(it, patch, false)
	return engine.Create{Ticket: patch}
}

func activate(m *reference, d dice) engine.Command {
	ticket := m.anyItem(d, func(it *refItem) bool { return it.stage == "" && it.open && (len(it.holders) > 0 || d.chance(0.3)) })
	if ticket == nil {
		return nil
	}
	stage := &refItem{refTicket: ticket.refTicket, stage: oneOf(d, stages...), ownLanguage: maybe(d, 0.4, oneOf(d, languages...))}
	if !slices.ContainsFunc(m.items, func(it *refItem) bool { return it.open && it.name() == stage.name() }) {
		m.items = slices.DeleteFunc(m.items, func(it *refItem) bool { return it.name() == stage.name() })
		m.instances[stage.name()]++
		m.add(stage).instance = m.instances[stage.name()]
	}
	return engine.Activate{Ticket: engine.Ticket{ID: ticket.id}, Stage: stage.stage, Fields: engine.Fields{"language": stage.ownLanguage}}
}

func complete(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.stage != "" && it.open })
	if it == nil {
		return nil
	}
	command := engine.End{Ref: it.ref(), Cancel: d.chance(0.2)}
	if !command.Cancel {
		m.startWrapUp(it)()
	}
	it.open, it.offered = false, ""
	return command
}

func changePerson(m *reference, d dice) engine.Command {
	return engine.UpdatePerson{Person: d.person(m, oneOf(d, m.people...), 0.2)}
}

func override(m *reference, d dice) engine.Command {
	it, p := m.anyItem(d, func(it *refItem) bool { return it.open }), oneOf(d, m.people...)
	switch {
	case it == nil:
		return nil
	case p.active && d.chance(0.6):
		if it.assignee != p.id {
			m.giveByHand(it, p.id)
		}
		return engine.Override{Ref: it.ref(), Assignee: p.id}
	case it.agent != "":
		m.takeFromAgent(it)
		it.ignored = nil
	case it.assignee != "":
		m.giveByHand(it, "")
	case it.offered != "":
		m.endOffer(it, false)
	default:
		it.takenFrom, it.takenUntil, it.released, it.ignored = "", time.Time{}, nil, nil
	}
	return engine.Override{Ref: it.ref()}
}

func overrideToAgent(m *reference, d dice) engine.Command {
	it, agent := m.anyItem(d, func(it *refItem) bool { return it.open }), oneOf(d, "first", "backup")
	if it == nil {
		return nil
	}
	if it.agent != agent {
		m.giveByHand(it, "")
		it.agent, it.callUntil = agent, m.now.Add(agentTimeout)
	}
	return engine.Override{Ref: it.ref(), Agent: agent}
}

func release(m *reference, d dice) engine.Command {
	p := oneOf(d, m.people...)
	for _, it := range m.items {
		if it.open && cmp.Or(it.assignee, it.offered) == p.id {
			if it.offered != "" {
				m.endOffer(it, false)
			} else {
				m.give(it, "", "")
			}
			it.released, it.deputyOf = append(it.released, p.id), p.id
		}
	}
	return engine.Release{Person: p.id}
}

func respond(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.offered != "" })
	if it == nil {
		return nil
	}
	command := engine.Respond{Ref: it.ref(), Person: it.offered, Accept: d.chance(0.6)}
	if command.Accept {
		m.give(it, it.offered, it.rule)
	} else {
		m.endOffer(it, true)
	}
	return command
}

// answer leaves the id of the call for the test to fill in.
func answer(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.open && !it.callUntil.IsZero() })
	switch {
	case it == nil:
		return nil
	case d.chance(0.5):
		m.takeFromAgent(it)
		return engine.Answer{Ref: it.ref(), HandBack: "not for me"}
	}
	it.callUntil, it.open = time.Time{}, it.stage == ""
	return engine.Answer{Ref: it.ref(), Output: []byte(`"done"`)}
}
