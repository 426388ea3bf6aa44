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
	pb := r.playbacks[e.Ticket]
	if pb != nil && e.Stage != "" {
		pb = pb.stage(e.Stage)
	}
	if pb == nil {
		return
	}
	r.tally.countSLAs(r.now, e)
	switch e.Kind {
	case engine.EventCreated, engine.EventActivated:
		r.set(pb, true, nil)
		pb.agent = false
	case engine.EventReopened:
		r.set(pb, true, pb.person)
	case engine.EventClosed, engine.EventDeleted, engine.EventCompleted, engine.EventCancelled:
		r.set(pb, false, pb.person)
		pb.offeredTo = ""
		if pb != pb.ticket {
			pb.last = r.now
			r.touch(pb.ticket)
		}
	case engine.EventAssigned:
		r.set(pb, pb.open, r.tally.loadOf(e.Assignee))
		pb.agent, pb.heldSince, pb.byDeadline, pb.offeredTo = e.Agent != "", r.now, byDeadline, ""
		if automatic(e) || byTriage(e) {
			pb.fresh++
			pb.assignments++
		}
	case engine.EventUnassigned:
		r.set(pb, pb.open, nil)
		pb.agent = false
	case engine.EventOffered:
		r.offer(pb, e.Person)
	case engine.EventPassed:
		pb.offeredTo = ""
	default:
	}
	r.tally.count(r.now, e, pb)
	r.touch(pb)
}

// offer plans the person's reply: the nth offer of a run gets the nth reply of the script.
func (r *run) offer(pb *playback, person string) {
	var answer reply
	if int(pb.offers) < len(pb.replies) {
		answer = pb.replies[pb.offers]
	} else {
		answer = r.reply()
	}
	pb.offers++
	pb.offeredTo = person
	if answer.action != ignore {
		r.agenda.add(entry{due: r.now + answer.after, seq: answer.seq, playback: pb, plan: pb.offers, reply: answer.action})
	}
}

func automatic(e *engine.Event) bool {
	return e.How == engine.HowAuto || e.How == engine.HowFallback || e.How == engine.HowPull
}

// byTriage reports whether triage made an assignment. It is not counted as automatic, but each run
// decides it anew, so the holder's work is timed from it.
func byTriage(e *engine.Event) bool { return e.How == engine.HowManual && e.Actor == engine.System }

// touch marks a playback to be planned again. It checks only the last few for a duplicate, since
// planning one twice is harmless.
func (r *run) touch(pb *playback) {
	if !slices.Contains(r.touched[max(len(r.touched)-4, 0):], pb) {
		r.touched = append(r.touched, pb)
	}
}

// set changes whether an item is open and who holds it, and with that people's loads.
func (r *run) set(pb *playback, open bool, person *load) {
	if pb.open && pb.person != nil {
		r.tally.add(pb.person, r.now, -1)
	}
	if pb.open, pb.person = open, person; open && person != nil {
		r.tally.add(person, r.now, +1)
	}
}
