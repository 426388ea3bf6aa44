package scheduler

import (
	"slices"

	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
)

// census sorts a queue's lanes by why they wait, for the sum of the queues, fallbacks and mail under pull. With varied
// skills nearly every item has a lane of its own, so it works a reason out again only when it may have changed.
//
// A reason is the filter that stops whoever gets furthest. So the census notes one such person as the lane's witness,
// and the reason holds until they change or someone else gets further.
type census struct {
	cohorts   map[cohortKey]*cohort
	known     map[*lane]finding
	witnessed map[*person]map[*lane]bool
	// doubtful has the lanes that are not known. Only those count whose items have this as their last rule.
	doubtful map[*lane]bool
	// asOf is how many changes of people it has taken in.
	asOf int
	// mostNamed is the most people whom the exclude_fields of any of its lanes have named.
	mostNamed int
}

type finding struct {
	cohort  *cohort
	head    string
	witness *person
}

// cohort holds the lanes that wait for one reason, and that ask the same of people but for skills and names.
type cohort struct {
	cohortKey
	heads btree.Map[string, head]
	items int
	// model is such a lane that asks for no skill and leaves nobody out by name.
	model *lane
}

type cohortKey struct {
	reason   engine.Reason
	group    string // only if the reason depends on it
	weight   int
	parked   bool
	prefers  bool
	fallback *engine.Fallback
	untold   string
}

// isLate reports whether a reason means that someone has room for the item.
func isLate(reason engine.Reason) bool {
	return reason == "" || reason == engine.ReasonGroupUnavailable || filterFor(reason).class >= keptRoom
}

// isUnsure reports whether a cohort's lanes could have another late reason by now, as reservations and preferences
// can change without their witnesses.
func (b *Board) isUnsure(c *cohort) bool {
	plain := c.reason == engine.ReasonAwaitingPull || c.reason == engine.ReasonGroupUnavailable
	return isLate(c.reason) && (!plain || c.prefers || b.heavyLanes > 0)
}

// mayGetFurther reports whether a change could take a person past the filter that stops everyone for some of the cohort.
func (c *cohort) mayGetFurther(change personChange) bool {
	failed := c.model.failed(change.person, "", membership|qualification|availability|capacity)
	if isLate(c.reason) {
		return failed == nil && c.reason == engine.ReasonGroupUnavailable
	}
	stops := filterFor(c.reason)
	return (stops.class > qualification || change.before != nil) && (failed == nil || slices.Index(chain, failed.filter) > slices.Index(chain, stops))
}

// canCatchUp reports whether a rule's census can take in the changes of people, and more quickly than starting afresh.
func (b *Board) canCatchUp(r *rule) bool {
	c := r.census
	if c == nil || c.asOf < max(b.changedPeople.start, b.changedPeople.end()-b.manyFreed-r.heads.Len()) {
		return false
	}
	// A lane's witness may be from another of the rule's groups, and so not show that its own has nobody left.
	for _, change := range b.changedPeople.since(c.asOf) {
		if p := change.person; change.before != nil && slices.ContainsFunc(change.before.groups, func(group string) bool {
			members := b.members(group)
			return !members.Test(p.bit) && slices.Contains(r.Groups, group) && int(members.DifferenceCardinality(&r.excluded)) <= c.mostNamed
		}) {
			return false
		}
	}
	return true
}

// censusOf returns a rule's census as of now. It tells the late reasons apart only for the cohorts that need that.
func (b *Board) censusOf(r *rule, needsExact func(*cohort) bool) *census {
	c := r.census
	if !b.canCatchUp(r) {
		c = &census{
			cohorts: map[cohortKey]*cohort{}, known: map[*lane]finding{}, witnessed: map[*person]map[*lane]bool{}, doubtful: map[*lane]bool{},
			asOf: b.changedPeople.end(),
		}
		for l := range r.lanes {
			c.doubt(l)
		}
	}
	changed := b.changedPeople.since(c.asOf)
	r.census, c.asOf = c, b.changedPeople.end()
	for _, change := range changed {
		for l := range c.witnessed[change.person] {
			c.doubt(l)
		}
	}
	for _, cohort := range c.cohorts {
		if b.isUnsure(cohort) && needsExact(cohort) {
			b.doubtUnsure(c, cohort)
			continue
		}
		var further []traits
		for _, change := range changed {
			if has := change.person.traits; cohort.mayGetFurther(change) && !slices.Contains(further, has) {
				further = append(further, has)
			}
		}
		c.doubtWithin(cohort, "", further)
	}
	for l := range c.doubtful {
		b.enrol(c, l)
	}
	if len(c.doubtful) > 0 {
		c.doubtful = map[*lane]bool{} // walking a map costs as much as it has ever held
	}
	return c
}

// doubtUnsure doubts a cohort's lanes. Those that wait behind every reservation, and for nobody but people who are
// kept, it leaves alone.
func (b *Board) doubtUnsure(c *census, cohort *cohort) {
	r := cohort.model.rule
	if cohort.reason != engine.ReasonReserved || cohort.heads.Len() <= b.fewLanes {
		c.doubtWithin(cohort, lastKey, nil)
		return
	}
	res, last := b.reservationsBefore(r, lastKey), ""
	if len(res.keys) > 0 {
		last = res.keys[len(res.keys)-1]
	}
	withRoom := b.allActive()
	for _, pred := range cohort.model.filters() {
		if pred.filter.class <= capacity {
			pred.keep(withRoom, "")
		}
	}
	var unkept []traits
	for bit := range withRoom.EachSet() {
		if has := b.everyone[bit].traits; res.keptBy[bit] == 0 && !slices.Contains(unkept, has) {
			unkept = append(unkept, has)
		}
	}
	c.doubtWithin(cohort, last, unkept)
}

// enrol finds out why a lane's first item waits.
func (b *Board) enrol(c *census, l *lane) {
	first, _, _ := l.items.Min()
	reason, witness := b.whyWaiting(place{l, first})
	key := cohortKey{reason: reason, weight: l.weight, parked: l.parked, prefers: l.awaited != "", fallback: l.fallback, untold: l.untold}
	if reason == engine.ReasonNoMembers || reason == engine.ReasonGroupUnavailable || reason == engine.ReasonReserved && l.group != "" && b.members(l.group).Test(witness.bit) {
		key.group = l.group
	}
	if c.cohorts[key] == nil {
		c.cohorts[key] = &cohort{cohortKey: key, model: newLane(l.rule, laneKey{group: key.group, weight: l.weight, parked: l.parked})}
	}
	if c.witnessed[witness] == nil {
		c.witnessed[witness] = map[*lane]bool{}
	}
	cohort := c.cohorts[key]
	cohort.heads.Set(first, head{lane: l, needs: l.needsToPass(reason)})
	c.mostNamed = max(c.mostNamed, len(lines(l.named)))
	cohort.items += l.items.Len()
	c.known[l], c.witnessed[witness][l] = finding{cohort, first, witness}, true
}

// doubtWithin doubts a cohort's lanes up to a key, and those for which one of some people may have the skills.
func (c *census) doubtWithin(cohort *cohort, upTo string, people []traits) {
	var lanes []*lane
	cohort.heads.Scan(func(key string, h head) bool {
		if key <= upTo || slices.ContainsFunc(people, func(has traits) bool { return h.needs&^has == 0 }) {
			lanes = append(lanes, h.lane)
		}
		return key <= upTo || len(people) > 0
	})
	for _, l := range lanes {
		c.doubt(l)
	}
}

// doubt must be called before a lane gains or loses an item.
func (c *census) doubt(l *lane) {
	if c == nil || !l.last {
		return
	}
	if found, known := c.known[l]; known {
		found.cohort.heads.Delete(found.head)
		if found.cohort.items -= l.items.Len(); found.cohort.items == 0 {
			delete(c.cohorts, found.cohort.cohortKey)
		}
		if delete(c.witnessed[found.witness], l); len(c.witnessed[found.witness]) == 0 {
			delete(c.witnessed, found.witness)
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
