package scheduler_test

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// A move changes the reference at random, and returns the command that should do the same. It
// returns nil if it has nothing to act on.
type move func(*reference, dice) engine.Command

var moves = []move{
	create, create, create, create, update, update, update, activate, activate, activate, complete, complete,
	changePerson, changePerson, changeRule, override, respond, respond, answer, release, remove, createAgain,
}

func setUp(m *reference, d dice) engine.Command {
	file := baseWorkspace()
	for i := range 2 + d.IntN(5) {
		p := &refPerson{id: fmt.Sprintf("p%d", i), marks: map[string]engine.Mark{}, given: map[string][]time.Time{}}
		m.people, file.People = append(m.people, p), append(file.People, d.person(p, m.now, 1))
	}
	for i := range 1 + d.IntN(5) {
		m.rules = append(m.rules, d.rule(fmt.Sprintf("r%d", i), m.people))
	}
	if d.chance(d.options) {
		m.ttl, file.PresenceTTL = time.Hour, engine.Set(engine.Duration(time.Hour))
	}
	file.Rules = m.rules
	return engine.Apply{File: file}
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
	it.open, it.created, it.arrival = true, m.now, m.counter
	m.items = append(m.items, it)
	return it
}

func (m *reference) close(ticket *refTicket) {
	for _, it := range m.items {
		if it.refTicket == ticket {
			it.open, it.offered, it.offerUntil, it.callUntil, it.unavailable = false, "", time.Time{}, time.Time{}, time.Time{}
			if it.assignee == "" {
				it.rule = ""
			}
		}
	}
}

func create(m *reference, d dice) engine.Command {
	var put engine.Put
	for range oneOf(d, 1, 1, 2, 6) {
		it := m.add(&refItem{refTicket: &refTicket{id: fmt.Sprintf("t%d", m.counter), status: "new", holders: map[string][]string{}}})
		patch := d.ticket(it.refTicket, 1)
		if d.chance(0.2) {
			it.created = m.now.Add(-time.Duration(d.minutes()))
			patch.CreatedAt = engine.Set(it.created)
		}
		if d.chance(0.1) {
			m.give(it, oneOf(d, m.people...).id, "")
			patch.Assignee = engine.Set(it.assignee)
		}
		put.Tickets = append(put.Tickets, patch)
	}
	return put
}

func update(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.stage == "" && (it.open || d.chance(0.1)) })
	if it == nil {
		return nil
	}
	patch := d.ticket(it.refTicket, 0.15)
	it.status = oneOf(d, it.status, "open", "done", "done")
	patch.Status = engine.Set(it.status)
	if it.status == "done" {
		m.close(it.refTicket)
		return engine.Update{Ticket: patch}
	}
	if !it.open && it.agent != "" {
		m.give(it, "", "")
	}
	it.open = true
	if d.chance(0.15) {
		if patch.Assignee = engine.Set(maybe(d, 0.5, oneOf(d, m.people...).id)); patch.Assignee.Value != it.assignee {
			m.give(it, patch.Assignee.Value, "")
		}
	}
	for _, other := range m.items {
		if other.refTicket == it.refTicket {
			other.touched = m.now
		}
	}
	return engine.Update{Ticket: patch}
}

func remove(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.stage == "" })
	if it == nil {
		return nil
	}
	m.items = slices.DeleteFunc(m.items, func(other *refItem) bool { return other.refTicket == it.refTicket })
	m.deleted = append(m.deleted, it.id)
	return engine.Delete{Ticket: it.id}
}

func createAgain(m *reference, d dice) engine.Command {
	if len(m.deleted) == 0 {
		return nil
	}
	it := m.add(&refItem{refTicket: &refTicket{id: m.deleted[0], status: "new", holders: map[string][]string{}}})
	m.deleted = m.deleted[1:]
	return engine.Create{Ticket: d.ticket(it.refTicket, 1)}
}

func activate(m *reference, d dice) engine.Command {
	ticket := m.anyItem(d, func(it *refItem) bool { return it.stage == "" && it.open && (len(it.holders) > 0 || d.chance(0.3)) })
	if ticket == nil {
		return nil
	}
	stage := &refItem{refTicket: ticket.refTicket, stage: oneOf(d, stages...), ownLanguage: maybe(d, 0.4, oneOf(d, languages...))}
	if !slices.ContainsFunc(m.items, func(it *refItem) bool { return it.open && it.name() == stage.name() }) {
		m.items = slices.DeleteFunc(m.items, func(it *refItem) bool { return it.name() == stage.name() })
		m.add(stage)
	}
	return engine.Activate{Ticket: engine.Ticket{ID: ticket.id}, Stage: stage.stage, Fields: engine.Fields{"language": stage.ownLanguage}}
}

func complete(m *reference, d dice) engine.Command {
	it := m.anyItem(d, func(it *refItem) bool { return it.stage != "" && it.open })
	if it == nil {
		return nil
	}
	it.open, it.offered = false, ""
	return engine.End{Ref: it.ref(), Cancel: d.chance(0.2)}
}

func changePerson(m *reference, d dice) engine.Command {
	return engine.UpdatePerson{Person: d.person(oneOf(d, m.people...), m.now, 0.2)}
}

func changeRule(m *reference, d dice) engine.Command {
	m.rules = slices.Clone(m.rules)
	i := d.IntN(len(m.rules))
	m.rules[i] = d.rule(m.rules[i].ID, m.people)
	if m.rules[i].Pace == nil {
		for _, p := range m.people {
			delete(p.given, m.rules[i].ID)
		}
	}
	return engine.Apply{File: engine.Workspace{Rules: m.rules[i : i+1]}}
}

func override(m *reference, d dice) engine.Command {
	it, p := m.anyItem(d, func(it *refItem) bool { return it.open }), oneOf(d, m.people...)
	switch {
	case it == nil:
		return nil
	case p.active && d.chance(0.6):
		if it.assignee != p.id {
			m.give(it, p.id, "")
		}
		return engine.Override{Ref: it.ref(), Assignee: p.id}
	case it.agent != "":
		m.takeFromAgent(it)
	case it.assignee != "":
		m.give(it, "", "")
	case it.offered != "":
		m.endOffer(it, false)
	default:
		it.takenFrom, it.takenUntil = "", time.Time{}
	}
	return engine.Override{Ref: it.ref()}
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
			it.takenFrom, it.takenUntil = p.id, time.Time{}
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
