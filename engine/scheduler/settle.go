package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// agenda says where the next settle has to look. The workspace was settled before, so an
// assignment can only have become possible in a lane that gained an item, or for someone freed.
type agenda struct {
	unsettled  bool
	everything bool
	freed      []*person
	agentFreed bool
	toAnnounce []*item // those that may have something to announce
	// recipientsChanged is set when someone who may have or be owed mail has left or come back.
	recipientsChanged bool

	// restartAt is the first rule that the current assignment gave an item, or -1 if every rule must be tried
	// again.
	restartAt int
	planning  bool // only work out the reservations
	walk      laneMerge
}

// manyFreed is the number of freed people past which it is cheaper to try every lane.
const manyFreed = 16

func (b *Board) markDirty(l *lane) {
	b.unsettled, b.restartAt = true, min(b.restartAt, l.rule.index)
	if !l.dirty {
		l.dirty = true
		l.rule.dirtyLanes = append(l.rule.dirtyLanes, l)
	}
}

// markFreed notes that a person may be able to take more than before.
func (b *Board) markFreed(p *person) {
	b.unsettled, b.restartAt = true, -1
	if !p.freed {
		p.freed = true
		b.freed = append(b.freed, p)
	}
}

// settle assigns all that can be assigned: for each rule in order, each of its items in order. People come before
// fallbacks. If an assignment makes an earlier item assignable, as by changing whom it prefers, the walk starts
// again.
//
// It always ends, whatever the rules say. The walk starts again only after an assignment or an offer, and either
// takes an item out of the queues. An item that was assigned never comes back within a settle (see placeAssigned),
// and an offer is withdrawn only when another item is assigned.
func (b *Board) settle() {
	if !b.unsettled {
		return
	}
	for !b.servePeople() || !b.serveFallbacks() {
		continue
	}
	if b.recipientsChanged {
		b.reviewRecipients()
	}
	b.announce()
	b.clearAgenda()
}

func (b *Board) clearAgenda() {
	for _, p := range b.freed {
		p.freed = false
	}
	b.agenda = agenda{freed: b.freed[:0], walk: b.walk[:0]}
}

// assumeSettled ends a Restore. Stored state is already settled, so only the reservations have to be rebuilt.
func (b *Board) assumeSettled() {
	everything := b.everything
	b.clearAgenda()
	for _, r := range b.rules {
		r.takeDirty(func(*lane) {})
	}
	b.planning = true
	b.servePeople()
	b.clearAgenda()
	b.unsettled, b.everything = everything, everything
}

func (q *queue) takeDirty(take func(*lane)) {
	for _, l := range q.dirtyLanes {
		l.dirty = false
		take(l)
	}
	clear(q.dirtyLanes)
	q.dirtyLanes = q.dirtyLanes[:0]
}

// servePeople reports whether it got through every rule.
func (b *Board) servePeople() bool {
	b.dropReservations()
	for _, r := range b.rules {
		if len(r.lanes)+len(r.dirtyLanes) > 0 && !b.serve(r) {
			for _, cursor := range b.walk {
				b.markDirty(cursor.lane)
			}
			return false
		}
	}
	return true
}

func (b *Board) serve(r *rule) bool {
	b.walk = b.walk[:0]
	people, classes := b.freed, anyClass
	if r.heavy > 0 { // reservations are made afresh, and any change can shift them
		people, classes = b.withRoom(r), anyClass&^capacity
	}
	if len(people) > 0 || b.agentFreed || b.everything {
		for _, l := range r.lanes {
			if !l.dirty && b.mayMove(l, people, classes) {
				b.walk.add(l)
			}
		}
	}
	for {
		r.takeDirty(b.walk.add)
		it, place := b.walk.next()
		if it == nil {
			return true
		}
		b.restartAt = len(b.rules)
		switch {
		case !b.planning && b.assign(it, place):
			if b.restartAt < r.index || b.restartAt == r.index && len(b.reserved) > 0 {
				return false
			}
		case b.reserve(it, place):
			b.walk.skip()
		default:
			b.walk.drop()
		}
	}
}

// mayMove reports whether a lane that gained no item may have become assignable. A false yes only costs time.
func (b *Board) mayMove(l *lane, people []*person, classes class) bool {
	return b.everything || len(people) > manyFreed || l.agentFirst && b.agentFreed || slices.ContainsFunc(people, func(p *person) bool {
		return l.awaited != "" && (l.awaited == p.key || b.standIn(l.awaited) == p) || l.failed(p, "", classes) == nil
	})
}

// assign gives the item to the rule's own agent, or gives or offers it to the pick, if there is one.
func (b *Board) assign(it *item, place place) bool {
	l, r := place.lane, place.lane.rule
	event := engine.Event{Actor: engine.System, How: engine.HowAuto, Rule: r.ID}
	if l.agentFirst {
		if a := b.agents[engine.Fold(r.Agent)]; a.fits(l.weight) {
			b.assignToAgent(it, a, event)
			return true
		}
	}
	var steps [8]step
	left, funnel := b.runFilters(place, steps[:0])
	if left.None() {
		return false
	}
	turn := b.pick(l, it, left)
	p := turn.person
	event.Pick, event.Funnel = r.pick, funnel.String()
	if from := it.peek().DeputyOf; b.deputyOf(from) == p {
		event.Note = "the deputy of " + from
	}
	b.pace(r, p)
	if r.Offer > 0 {
		b.offer(it, p, r, event)
	} else {
		b.assignTo(it, p, event)
	}
	b.endTurn(turn)
	b.tellHolder(it, r)
	b.placeAssigned(it, p)
	return true
}

// placeAssigned indexes an item that the settle has assigned or offered to the person, who is nil
// for an agent. Unlike review it acts on no deadline, so one that has already passed waits for the
// next command and cannot requeue the item in this settle.
func (b *Board) placeAssigned(it *item, p *person) {
	b.unplace(it)
	b.checkHolder(it)
	b.place(it)
	b.queueAnnouncement(it)
	b.reconsiderReservations(it, p)
}
