package scheduler

import (
	"cmp"
	"slices"

	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
)

// index is what a board derives from its items' states. place adds an item to it and unplace
// takes it out; neither changes a state, so both serve commands and Restore alike.
type index struct {
	load     loadCounter // all that each person holds
	totals   engine.Totals
	timers   timers
	digests  map[string]*digest
	watchers map[string]map[*item]bool // by memo key, the items that wait for a preferred person
	reserved []*reservation
	unrouted btree.Map[int64, *item] // by arrival
}

// indexEntry is an item's part of the index.
type indexEntry struct {
	count   *int     // the total that counts it
	places  []place  // its place in each queue
	began   Instant  // its WaitingSince as the queues count it
	charge  *charge  // its load on whoever holds it or is offered it
	watches []string // memo keys
	digests []*digest
	timer   *timer
}

// charge is the load that an item puts on a person or an agent.
type charge struct {
	person *person
	agent  *agent
	rules  []*rule
	weight int
}

func (b *Board) resetIndex() {
	b.index = index{digests: map[string]*digest{}, watchers: map[string]map[*item]bool{}}
	b.load.limit = func(p *person) int { return p.MaxActive }
	b.agenda = agenda{unsettled: true, everything: true}
	for _, ticket := range b.tickets {
		ticket.indexEntry = indexEntry{}
		for _, stage := range ticket.stages {
			stage.indexEntry = indexEntry{}
		}
	}
	for _, p := range b.people {
		p.held, p.timer, p.reservations, p.pacedBy, p.freed = nil, nil, nil, nil, false
		b.refresh(p)
	}
	for _, r := range b.rules {
		for _, id := range r.Exclude {
			if p := b.people[engine.Fold(id)]; p != nil {
				r.excluded.Set(p.bit)
			}
		}
	}
}

func (b *Board) countOf(it *item) *int {
	switch {
	case it.held():
		return &b.totals.Held
	case it.WaitingSince != 0:
		return &b.totals.Waiting
	}
	return &b.totals.Unrouted
}

func (b *Board) place(it *item) {
	if !it.Open {
		return
	}
	it.count = b.countOf(it)
	*it.count++
	b.totals.Open++

	next := b.nextItemDeadline(it)
	if personID := cmp.Or(it.Assignee, it.peek().Offered); personID != "" || it.Agent != "" {
		it.charge = &charge{person: b.people[engine.Fold(personID)], agent: b.agents[engine.Fold(it.Agent)], rules: b.covering(it)}
		if !it.ticket.Test {
			it.charge.weight = it.weight()
		}
		b.addLoad(it, 1)
	} else if it.WaitingSince != 0 {
		next = min(next, b.enqueue(it))
	} else {
		b.unrouted.Set(it.Arrival, it)
	}
	b.joinDigests(it)
	it.timer = b.timers.set(next, it, nil)
}

func (b *Board) unplace(it *item) {
	if it.count == nil {
		return
	}
	*it.count--
	b.totals.Open--
	if it.count == &b.totals.Unrouted {
		b.unrouted.Delete(it.Arrival)
	}
	if it.charge != nil {
		b.addLoad(it, -1)
	}
	for _, place := range it.places {
		b.leaveLane(it, place)
	}
	b.unwatch(it)
	b.leaveDigests(it)
	b.timers.stop(it.timer)
	it.indexEntry = indexEntry{}
	b.unsettled = true
}

// addLoad adds an item's charge to the loads of its person or agent, or with a sign of -1 takes it off.
func (b *Board) addLoad(it *item, sign int) {
	c := it.charge
	if c.agent != nil {
		c.agent.load += sign * c.weight
		b.agentFreed = b.agentFreed || sign < 0
	}
	p := c.person
	if p == nil {
		return
	}
	b.load.add(p, sign*c.weight)
	for _, r := range c.rules {
		r.load.add(p, sign*c.weight)
	}
	if sign < 0 {
		delete(p.held, it)
		b.markFreed(p)
		return
	}
	if p.held == nil {
		p.held = map[*item]bool{}
	}
	p.held[it] = true
	b.unsettled = true
}

// review updates an item's offer, deadlines and wait after a change to it, its holder or the time, and then puts
// it back in the index.
func (b *Board) review(it *item) {
	b.unplace(it)
	if it.Open {
		b.checkOffer(it)
		b.checkHolder(it)
		b.fireDeadlines(it)
	}
	switch waits := !it.held() && b.exempt(it) == ""; {
	case waits && it.WaitingSince == 0:
		it.WaitingSince = b.now
		b.changed(it)
	case !waits && it.WaitingSince != 0:
		it.stopWaiting()
		b.changed(it)
	}
	b.place(it)
	b.queueAnnouncement(it)
}

// reviewEach reviews items in order of arrival, so that their events have the same order on every board.
func (b *Board) reviewEach(items []*item) {
	slices.SortFunc(items, byArrival)
	for _, it := range slices.Compact(items) {
		b.review(it)
	}
}

// reviewAll reviews a ticket and its open stages.
func (b *Board) reviewAll(ticket *item) {
	b.review(ticket)
	for _, stage := range ticket.stages {
		if stage.Open {
			b.review(stage)
		}
	}
}

// waitSoFar returns how long the item has been waiting.
func (b *Board) waitSoFar(it *item) engine.Duration {
	if it.WaitingSince == 0 {
		return 0
	}
	return engine.Duration(b.now.Time().Sub(it.WaitingSince.Time()))
}
