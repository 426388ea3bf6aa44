package simulate

import (
	"slices"

	"github.com/allot/allot/engine"
)

// follow brings an item's playback and the tally up to one of the board's events.
func (r *run) follow(e *engine.Event, byDeadline bool) {
	if r.watch != nil {
		r.watch(*e)
	}
	l := r.playbacks[e.Ticket]
	if l != nil && e.Stage != "" {
		l = l.stage(e.Stage)
	}
	if l == nil {
		return
	}
	switch e.Kind {
	case engine.EventCreated, engine.EventActivated:
		r.set(l, true, nil)
		l.agent = false
	case engine.EventReopened:
		r.set(l, true, l.person)
	case engine.EventClosed, engine.EventDeleted, engine.EventCompleted, engine.EventCancelled:
		r.set(l, false, l.person)
		l.offeredTo = ""
		if l != l.ticket {
			l.last = r.now
			r.touch(l.ticket)
		}
	case engine.EventAssigned:
		r.set(l, l.open, r.tally.loadOf(e.Assignee))
		l.agent, l.heldSince, l.byDeadline, l.offeredTo = e.Agent != "", r.now, byDeadline, ""
		if automatic(e) {
			l.fresh++
			l.assignments++
		}
	case engine.EventUnassigned:
		r.set(l, l.open, nil)
		l.agent = false
	case engine.EventOffered:
		r.offer(l, e.Person)
	case engine.EventPassed:
		l.offeredTo = ""
	default:
	}
	r.tally.count(r.now, e, l)
	r.touch(l)
}

// offer plans the person's reply: the nth offer here gets the nth reply of the script.
func (r *run) offer(l *playback, person string) {
	var answer reply
	if int(l.offers) < len(l.replies) {
		answer = l.replies[l.offers]
	} else {
		answer = r.reply()
	}
	l.offers++
	l.offeredTo = person
	if answer.action != ignore {
		r.agenda.add(entry{due: r.now + answer.after, seq: answer.seq, playback: l, plan: l.offers, reply: answer.action})
	}
}

func automatic(e *engine.Event) bool { return e.How == engine.HowAuto || e.How == engine.HowFallback }

// touch skips the commonest repeats. Any other only plans a playback twice.
func (r *run) touch(l *playback) {
	if !slices.Contains(r.touched[max(len(r.touched)-4, 0):], l) {
		r.touched = append(r.touched, l)
	}
}

// set changes whether an item is open and who holds it, and with that people's loads.
func (r *run) set(l *playback, open bool, person *load) {
	if l.open && l.person != nil {
		r.tally.add(l.person, r.now, -1)
	}
	if l.open, l.person = open, person; open && person != nil {
		r.tally.add(person, r.now, +1)
	}
}
