package scheduler

import (
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// census counts a queue's items by why they wait. With varied skills nearly every item has a lane of its own, so it
// remembers each lane's reason, and works out again only those that a change since the last count could affect.
type census struct {
	counts map[string]int // of the items in known
	known  map[*lane]engine.Reason
	// doubtful has the other lanes that count.
	doubtful map[*lane]bool

	// The rest is how things stood at the last count.
	asOf      int // the board's count of changes
	heavy     bool
	standings []standing // by person's bit
}

// standing is all that a rule's filters see of a person, but for reservations and whom an item prefers.
type standing struct {
	qualifications
	readiness
}

// qualifications can affect any lane, since they decide whether it lacks a member, a role or a skill.
type qualifications struct {
	active                      bool
	groups, roles, unassignable []string
	skills                      map[string][]string
	levels                      map[string]map[string]int
}

// readiness affects only the lanes for which the person has the skills.
type readiness struct {
	failed        *predicate
	room, ownRoom int
	wrapping      bool
}

func (b *Board) standingOf(r *rule, p *person) standing {
	return standing{
		qualifications{p.Active, p.Groups, p.Roles, p.Unassignable, p.Skills, p.Levels},
		readiness{b.plainLane(r).failed(p, "", availability|restraint), r.load.room(p), b.load.room(p), b.wrapping.Test(p.bit)},
	}
}

// countReasons counts the items whose last rule this is, by why they wait.
func (b *Board) countReasons(r *rule) map[string]int {
	counts, doubtful := map[string]int{}, r.lanes
	if r.heads.Len() < b.fewLanes {
		r.census = nil
	} else {
		b.updateCensus(r)
		counts, doubtful = maps.Clone(r.census.counts), maps.Keys(r.census.doubtful)
	}
	for l := range doubtful {
		if key, _, _ := l.items.Max(); l.last {
			reason := b.whyWaiting(place{l, key})
			counts[string(reason)] += l.items.Len()
			r.census.remember(l, reason)
		}
	}
	return counts
}

// updateCensus doubts the lanes that changes of people may have affected.
func (b *Board) updateCensus(r *rule) {
	c := r.census
	if moved, requalified := b.movedSince(r, c); requalified || len(moved) > b.fewLanes {
		c = &census{counts: map[string]int{}, known: make(map[*lane]engine.Reason, r.heads.Len()), doubtful: map[*lane]bool{}, heavy: b.heavyLanes > 0}
		for _, p := range b.everyone {
			c.standings = append(c.standings, b.standingOf(r, p))
		}
		for l := range r.lanes {
			c.doubt(l)
		}
	} else if len(moved) > 0 {
		r.heads.Scan(func(_ string, h head) bool {
			if slices.ContainsFunc(moved, func(has traits) bool { return h.needs&^has == 0 }) {
				c.doubt(h.lane)
			}
			return true
		})
	}
	r.census, c.asOf = c, b.changes
}

// movedSince updates a census's standings, and returns the traits of each person whose readiness has changed.
func (b *Board) movedSince(r *rule, c *census) (moved []traits, requalified bool) {
	if c == nil || len(c.standings) < len(b.everyone) || c.heavy != (b.heavyLanes > 0) {
		return nil, true
	}
	for bit, changedAt := range b.changedAt {
		if changedAt <= c.asOf {
			continue
		}
		p := b.everyone[bit]
		was, now := c.standings[bit], b.standingOf(r, p)
		if !reflect.DeepEqual(was.qualifications, now.qualifications) {
			return nil, true
		}
		if c.standings[bit] = now; was.readiness != now.readiness || now.wrapping {
			moved = append(moved, p.traits)
		}
	}
	return moved, false
}

// remember keeps a lane's reason, unless that can change while the standings of those with its skills do not.
func (c *census) remember(l *lane, reason engine.Reason) {
	late := reason == engine.ReasonGroupUnavailable || filterFor(reason).class >= keptRoom
	if c != nil && (!late || !c.heavy && l.awaited == "") {
		c.known[l] = reason
		c.counts[string(reason)] += l.items.Len()
		delete(c.doubtful, l)
	}
}

// doubt must be called before a lane gains or loses an item.
func (c *census) doubt(l *lane) {
	if c == nil || !l.last {
		return
	}
	if reason, known := c.known[l]; known {
		if c.counts[string(reason)] -= l.items.Len(); c.counts[string(reason)] == 0 {
			delete(c.counts, string(reason))
		}
		delete(c.known, l)
	}
	c.doubtful[l] = true
}

// forget is called when a lane has lost its last item.
func (c *census) forget(l *lane) {
	if c != nil {
		delete(c.doubtful, l)
	}
}
