package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// raiseDoubts returns a rule's census, in which every lane is doubtful whose reason may have changed.
func (b *Board) raiseDoubts(r *rule, p purpose, needsExact func(*cohort) bool) *census {
	c := r.censuses[p]
	if !b.canCatchUp(r, c) {
		c = &census{purpose: p, cohorts: map[cohortKey]*cohort{}, known: map[*lane]*finding{}, doubtful: map[*lane]bool{}, asOf: b.changedPeople.end()}
		for l := range r.lanes {
			if c.counts(l) {
				c.doubtful[l] = true
			}
		}
	}
	changed := b.changedPeople.since(c.asOf)
	r.censuses[p], c.asOf = c, b.changedPeople.end()
	for _, cohort := range c.cohorts {
		var further []traits
		for _, change := range changed {
			if lanes := cohort.witnessed[change.person]; lanes != nil && !cohort.stillWitnesses(change) {
				for l := range lanes {
					c.doubtful[l] = true
				}
			}
			if has := change.person.traits; cohort.mayGetFurther(change) && !slices.Contains(further, has) {
				further = append(further, has)
			}
		}
		if b.isUnsure(cohort) && needsExact(cohort) {
			b.doubtUnsure(c, cohort)
		} else {
			c.doubtWithin(cohort, "", further)
		}
	}
	return c
}

// canCatchUp reports whether a rule's census can take in the changes of people, and more quickly than starting afresh.
func (b *Board) canCatchUp(r *rule, c *census) bool {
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

// stillWitnesses reports whether a person gets just as far after a change as they did for the cohort's lanes before.
func (c *cohort) stillWitnesses(change personChange) bool {
	if change.before != nil || isLate(c.reason) && c.reason != engine.ReasonAwaitingPull {
		return false
	}
	failed := c.model.failed(change.person, "", anyClass&^keptRoom)
	if c.reason == anyLaterReason {
		return failed == nil || slices.Index(chain, failed.filter) >= c.depth
	}
	return filterFor(c.reason).class <= qualification || failed != nil && failed.filter.reason == c.reason
}

// mayGetFurther reports whether a change could take a person past the filter that stops everyone for some of the cohort.
func (c *cohort) mayGetFurther(change personChange) bool {
	if c.reason == anyLaterReason {
		return false
	}
	failed := c.model.failed(change.person, "", membership|qualification|availability|capacity)
	if isLate(c.reason) {
		return failed == nil && c.reason == engine.ReasonGroupUnavailable
	}
	stops := filterFor(c.reason)
	return (stops.class > qualification || change.before != nil) && (failed == nil || slices.Index(chain, failed.filter) > slices.Index(chain, stops))
}

// isLate reports whether a reason means that someone has room for the item.
func isLate(reason engine.Reason) bool {
	return reason == "" || reason == engine.ReasonGroupUnavailable || filterFor(reason).class >= keptRoom
}

// isUnsure reports whether a cohort's lanes could have another late reason by now, as reservations and preferences
// can change without their witnesses.
func (b *Board) isUnsure(c *cohort) bool {
	plain := c.reason == engine.ReasonAwaitingPull || c.reason == engine.ReasonGroupUnavailable
	return isLate(c.reason) && c.checkedAt != b.changes && (!plain || c.prefers || b.heavyLanes > 0)
}

// doubtUnsure doubts a cohort's lanes. Those that wait behind every reservation, and for nobody but people who are
// kept, it leaves alone.
func (b *Board) doubtUnsure(c *census, cohort *cohort) {
	r := cohort.model.rule
	cohort.checkedAt = b.changes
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

// doubtWithin doubts a cohort's lanes up to a key, and those for which one of some people may have the skills.
func (c *census) doubtWithin(cohort *cohort, upTo string, people []traits) {
	cohort.heads.Scan(func(key string, h head) bool {
		if key <= upTo || slices.ContainsFunc(people, func(has traits) bool { return h.needs&^has == 0 }) {
			c.doubtful[h.lane] = true
		}
		return key <= upTo || len(people) > 0
	})
}
