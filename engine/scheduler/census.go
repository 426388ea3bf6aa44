package scheduler

import (
	"math"

	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
)

// census sorts a queue's lanes by why they wait. With varied skills nearly every item has a lane of its own, so it works
// a reason out again only when it may have changed.
//
// A reason is the filter that stops whoever gets furthest. So the census notes one such person as the lane's witness,
// and the reason holds until they change or someone else gets further.
type census struct {
	purpose purpose
	cohorts map[cohortKey]*cohort
	known   map[*lane]*finding
	// doubtful has the lanes that are not known, or whose finding may no longer hold.
	doubtful map[*lane]bool
	// asOf is how many changes of people it has taken in.
	asOf int
	// mostNamed is the most people whom the exclude_fields of any of its lanes have named.
	mostNamed int
}

// purpose says what a census is kept for. One person can change the reason of most lanes, so decisions have a census of
// their own, which leaves out all that cannot change what they do.
type purpose int

const (
	forSums      purpose = iota // the sum of the queues
	forDecisions                // fallbacks, and mail under pull
	purposes
)

type finding struct {
	cohort  *cohort
	head    string
	witness *person
}

// cohort holds the lanes that wait for one reason, and that ask the same of people but for skills and names.
type cohort struct {
	cohortKey
	heads     btree.Map[string, head]
	witnessed map[*person]map[*lane]bool
	items     int
	// model is such a lane that asks for no skill and leaves nobody out by name.
	model *lane
	// checkedAt is the board's count of changes when its lanes were last doubted for being unsure.
	checkedAt int
}

type cohortKey struct {
	reason   engine.Reason
	group    string // only if the reason depends on it
	depth    int    // how many filters of the chain were run
	weight   int
	parked   bool
	prefers  bool
	fallback *engine.Fallback
	untold   string
}

// anyLaterReason stands for the reasons of the filters that a census did not run.
const anyLaterReason engine.Reason = "later"

// counts reports whether a lane belongs in the census. An item is counted under the last rule that covers it.
func (c *census) counts(l *lane) bool {
	return c != nil && l.last && (c.purpose == forSums || l.fallback != nil || l.untold != "")
}

// censusOf returns a rule's census as of now. It tells the late reasons apart only for the cohorts that need that.
func (b *Board) censusOf(r *rule, p purpose, needsExact func(*cohort) bool) *census {
	c := b.raiseDoubts(r, p, needsExact)
	b.settleDoubts(c, math.MaxInt)
	return c
}

// settleDoubts enrols up to so many doubtful lanes, and returns how many it did.
func (b *Board) settleDoubts(c *census, most int) (enrolled int) {
	for l := range c.doubtful {
		if enrolled == most {
			return enrolled
		}
		b.enrol(c, l)
		delete(c.doubtful, l)
		enrolled++
	}
	if enrolled > 0 {
		c.doubtful = map[*lane]bool{} // walking a map costs as much as it has ever held
	}
	return enrolled
}

// enrol finds out why a lane's first item waits.
func (b *Board) enrol(c *census, l *lane) {
	key := cohortKey{depth: len(chain), weight: l.weight, parked: l.parked, prefers: l.awaited != "", fallback: l.fallback, untold: l.untold}
	if c.purpose == forDecisions && l.untold == "" {
		key.depth = l.fallbackDepth()
	}
	found := c.known[l]
	if found == nil {
		found = &finding{}
		found.head, _, _ = l.items.Min()
		c.known[l], c.mostNamed = found, max(c.mostNamed, len(lines(l.named)))
	}
	reason, witness := b.whyWaiting(place{l, found.head}, key.depth)
	if reason == engine.ReasonNoMembers || reason == engine.ReasonGroupUnavailable || reason == engine.ReasonReserved && l.group != "" && b.members(l.group).Test(witness.bit) {
		key.group = l.group
	}
	if key.reason = reason; found.cohort != nil && found.cohort.cohortKey == key {
		found.dismissWitness(l)
	} else {
		c.leaveCohort(l, found)
		found.cohort = b.cohortFor(c, l.rule, key)
		found.cohort.heads.Set(found.head, head{lane: l, needs: l.needsToPass(reason)})
		found.cohort.items += l.items.Len()
	}
	witnessed := found.cohort.witnessed
	if witnessed[witness] == nil {
		witnessed[witness] = map[*lane]bool{}
	}
	found.witness, witnessed[witness][l] = witness, true
}

func (b *Board) cohortFor(c *census, r *rule, key cohortKey) *cohort {
	found := c.cohorts[key]
	if found == nil {
		model := newLane(r, laneKey{group: key.group, weight: key.weight, parked: key.parked})
		found = &cohort{cohortKey: key, witnessed: map[*person]map[*lane]bool{}, model: model, checkedAt: b.changes}
		c.cohorts[key] = found
	}
	return found
}

func (c *census) leaveCohort(l *lane, found *finding) {
	if found == nil || found.cohort == nil {
		return
	}
	found.dismissWitness(l)
	found.cohort.heads.Delete(found.head)
	if found.cohort.items -= l.items.Len(); found.cohort.items == 0 {
		delete(c.cohorts, found.cohort.cohortKey)
	}
}

func (f *finding) dismissWitness(l *lane) {
	lanes := f.cohort.witnessed[f.witness]
	if delete(lanes, l); len(lanes) == 0 {
		delete(f.cohort.witnessed, f.witness)
	}
}

// doubt must be called before a lane gains or loses an item.
func (q *queue) doubt(l *lane) {
	for _, c := range q.censuses {
		if c.counts(l) {
			c.leaveCohort(l, c.known[l])
			delete(c.known, l)
			c.doubtful[l] = true
		}
	}
}

// forget is called when a lane has lost its last item.
func (q *queue) forget(l *lane) {
	for _, c := range q.censuses {
		if c != nil {
			delete(c.doubtful, l)
		}
	}
}
