package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// agenda says where the next settle has to look. The workspace was settled before, so an
// assignment can only have become possible in a lane that gained an item, or for someone freed.
type agenda struct {
	unsettled bool
	// everything is set after a change that can affect any lane.
	everything bool
	// renewed has the rules that may choose other people than before.
	renewed map[*rule]bool
	// requalified is set when someone's groups, roles, skills or absence have changed, and not only their room.
	requalified bool
	freed       []*person
	agentFreed  bool
	toAnnounce  []*item // those that may have something to announce
	// recipients are those who have left or come back, and so may have or be owed mail.
	recipients []*person

	// restartAt is the first rule that the current assignment gave an item, or -1 if every rule must be tried
	// again.
	restartAt int
	walk      laneMerge
	takers    []*person // reused by each walk
}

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
	b.reviewRecipients()
	b.queueUnpullable()
	b.announce()
	b.clearAgenda()
}

func (b *Board) clearAgenda() {
	for _, p := range b.freed {
		p.freed = false
	}
	b.agenda = agenda{freed: b.freed[:0], walk: b.walk[:0], takers: b.takers}
}

// assumeSettled ends a Restore, since stored state is already settled.
func (b *Board) assumeSettled() {
	everything := b.everything
	b.clearAgenda()
	for _, r := range b.rules {
		r.takeDirty(func(*lane) {})
	}
	b.unsettled, b.everything = everything, everything
}

// servePeople reports whether it got through every rule.
func (b *Board) servePeople() bool {
	heavyBefore := false
	for _, r := range b.rules {
		// Any change can shift a reservation from one person to another.
		shifting := len(r.heavy) > 0 || heavyBefore && b.withOwnCap.Any()
		if r.heads.Len()+len(r.dirtyLanes) > 0 && !b.serve(r, shifting) {
			for _, cursor := range b.walk {
				b.markDirty(cursor.lane)
			}
			return false
		}
		heavyBefore = heavyBefore || len(r.heavy) > 0
	}
	return true
}

// serve goes down a rule's queue, through the lanes that gained an item and those that its takers could serve.
func (b *Board) serve(r *rule, shifting bool) bool {
	b.walk = b.walk[:0]
	s := search{rule: r, takers: append(b.takers[:0], b.freed[:min(len(b.freed), b.manyFreed+1)]...)}
	// Among many lanes, the walk that works out the reservations is also the quickest way to what can move.
	byReservations, tried, assigned := shifting && r.heads.Len() > b.fewLanes, "", false
	if byReservations {
		s.takers = s.takers[:0]
	} else if shifting || b.everything || b.renewed[r] || len(b.freed) > b.manyFreed || b.requalified && r.awaiting > 0 {
		s.takers = b.withRoom(r, s.takers[:0])
	}
	if b.takers = s.takers; r.Agent != "" && (b.agentFreed || b.everything) {
		s.agent = b.agents[engine.Fold(r.Agent)]
	}
	for {
		if r.takeDirty(b.walk.add); byReservations {
			b.walkOn(r, tried, assigned)
		}
		it, place := b.walk.next()
		found := b.nextMovable(&s, place.key)
		if found.lane != nil {
			_, it, _ = found.lane.items.Min()
			place = found
		} else if it == nil {
			return true
		}
		b.restartAt, tried = len(b.rules), max(tried, place.key)
		switch assigned = b.assign(it, place); {
		case assigned:
			if b.restartAt < r.index || b.restartAt == r.index && len(r.heavy) > 0 {
				return false
			}
		case found.lane == nil:
			b.walk.drop()
		case len(s.takers) > b.manyFreed: // fewer may be left by now
			s.takers = b.withRoom(r, s.takers[:0])
		}
	}
}

// walkOn adds to the walk the next lane past a key that is worth a try. Just after an assignment that is simply the
// next one, since the reservations would have to be worked out again to say more.
func (b *Board) walkOn(r *rule, tried string, assigned bool) {
	if assigned {
		r.heads.Ascend(tried, func(_ string, h head) bool {
			b.walk.add(h.lane)
			return false
		})
	} else if l := b.firstMovable(r, tried); l != nil {
		b.walk.add(l)
	}
}

// search looks through a rule's lanes, in the order of their heads, for those that may have become assignable.
type search struct {
	rule *rule
	// takers are all who may be able to take more than before. Over manyFreed of them stand for anyone.
	takers []*person
	agent  *agent // the rule's own, if it may
	from   string // the first key that is still to be looked at
}

// nextMovable returns the head of the search's next lane, if that comes before the key. A blank key is the end of the
// queue. A lane that cannot move after all only costs time.
func (b *Board) nextMovable(s *search, before string) (found place) {
	// Asking whether one person is kept for heavier work costs more than trying the lane.
	const classes = anyClass &^ keptRoom
	anyone := len(s.takers) > b.manyFreed
	if !anyone {
		s.takers = slices.DeleteFunc(s.takers, func(p *person) bool { return b.plainLane(s.rule).failed(p, "", classes) != nil })
	}
	forAgent := s.agent != nil && s.agent.fits(1)
	var have traits
	for _, p := range s.takers {
		have |= p.traits
	}
	if anyone || forAgent {
		have = allTraits
	} else if have == 0 {
		return place{}
	}
	s.rule.heads.Ascend(s.from, func(key string, h head) bool {
		if before != "" && key >= before {
			s.from = before
			return false
		}
		if h.needs&^have == 0 && (anyone || forAgent && h.lane.agentFirst ||
			slices.ContainsFunc(s.takers, func(p *person) bool { return h.needs&^p.traits == 0 && h.lane.failed(p, "", classes) == nil })) {
			found, s.from = place{h.lane, key}, key+"\x00"
		}
		return found.lane == nil
	})
	if found.lane == nil && before == "" {
		s.takers, s.agent = s.takers[:0], nil
	}
	return found
}

// withRoom appends the people who could take an item of weight 1 under the rule. It stops once past manyFreed.
func (b *Board) withRoom(r *rule, people []*person) []*person {
	left, _ := b.runFilters(place{lane: b.plainLane(r)}, make(funnel, 0, 8))
	for bit := range left.EachSet() {
		if people = append(people, b.everyone[bit]); len(people) > b.manyFreed {
			break
		}
	}
	return people
}
