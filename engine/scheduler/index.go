package scheduler

import (
	"cmp"

	"github.com/bits-and-blooms/bitset"
	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
)

// index is what a board derives from its items' states. place adds an item to it and unplace
// takes it out; neither changes a state, so both serve commands and Restore alike.
type index struct {
	load    loadCounter // all that each person holds
	totals  [totalOverdue + 1]int
	timers  timers
	digests map[string]*digest
	mailsTo itemSets // by person, the items with a due mail that is in no digest
	// latestDigests has each person's latest digest, and digestTimes counts all by when they are due.
	latestDigests map[string]*digest
	digestTimes   tally
	byDue         *btree.BTreeG[dueEntry]
	watchers      itemSets // by memo key, the items that wait for a preferred person
	heavyLanes    int
	// strangers is a Bloom filter of the names in waiting items' exclude_fields that are nobody's.
	strangers bitset.BitSet
	stranded  btree.Map[int64, *item]             // by arrival
	unrouted  btree.Map[int64, *item]             // by arrival
	unwritten map[string]*btree.Map[int64, *item] // by connector and arrival; see indexUnwritten
	// linked has each project that an open ticket is from, and perhaps some that one was from.
	linked map[linkedProject]bool
	// offered and notYet hold the items that wait outside every queue, by when they began to wait.
	offered, notYet *btree.BTreeG[dueEntry]
}

// indexEntry is an item's part of the index.
type indexEntry struct {
	total, risk total   // those that count it; total is 0 unless it is placed
	listEntry           // among the items of its cover
	due         Instant // its place in byDue
	places      []place // its place in each queue
	began       Instant // its WaitingSince as the queues count it
	charge      *charge // its load on whoever holds it or is offered it
	timer       *timer
	rare        *rareEntry
}

// rareEntry is the part of an indexEntry that most items lack, and so take no memory for.
type rareEntry struct {
	watches     []string // memo keys
	digests     []*digest
	mailsTo     []string
	unwrittenIn *btree.Map[int64, *item]
	unqueuedIn  *btree.BTreeG[dueEntry]
}

// rarely returns the rare part for writing.
func (e *indexEntry) rarely() *rareEntry {
	if e.rare == nil {
		e.rare = &rareEntry{}
	}
	return e.rare
}

func (e *indexEntry) isUnwritten() bool { return e.rare != nil && e.rare.unwrittenIn != nil }

// charge is the load that an item puts on a person or an agent.
type charge struct {
	person *person
	agent  *agent
	rules  []*rule
	weight int
	own    int // what it counts towards the person's own cap
}

func newIndex() index {
	return index{
		load:    loadCounter{limit: func(p *person) int { return p.MaxActive }},
		digests: map[string]*digest{}, latestDigests: map[string]*digest{}, byDue: newDueIndex(), watchers: itemSets{}, mailsTo: itemSets{},
		unwritten: map[string]*btree.Map[int64, *item]{}, linked: map[linkedProject]bool{}, offered: newDueIndex(), notYet: newDueIndex(),
	}
}

func (b *Board) place(it *item) {
	if !it.Open {
		return
	}
	b.changes++
	it.total = totalOf(it)
	b.totals[it.total]++

	next := min(b.indexDue(it), b.nextItemDeadline(it))
	if personID := cmp.Or(it.Assignee, it.peek().Offered); personID != "" || it.Agent != "" {
		it.charge = &charge{person: b.people[engine.Fold(personID)], agent: b.agents[engine.Fold(it.Agent)], rules: b.covering(it)}
		if !it.ticket.Test {
			it.charge.weight = it.weight()
		}
		if !b.coverOf(it).parked {
			it.charge.own = it.charge.weight
		}
		b.addLoad(it, 1)
	} else if it.WaitingSince != 0 {
		next = min(next, b.enqueue(it))
	} else if it.total == totalUnrouted {
		b.unrouted.Set(it.Arrival, it)
	}
	b.coverOf(it).placed.add(it)
	b.indexUnqueued(it)
	b.indexMails(it)
	if link := it.Link; link != nil {
		b.linked[linkedProject{link.Connector, link.Project}] = true
		b.indexUnwritten(it)
	}
	it.timer = b.timers.set(next, it, nil)
}

func (b *Board) unplace(it *item) {
	b.unindexMails(it)
	if it.total == 0 {
		return
	}
	b.changes++
	b.unindexDue(it)
	b.totals[it.total]--
	it.leaveList()
	if it.total == totalUnrouted {
		b.unrouted.Delete(it.Arrival)
	}
	if it.charge != nil {
		b.addLoad(it, -1)
	}
	for _, place := range it.places {
		b.leaveLane(it, place)
	}
	if rare := it.rare; rare != nil {
		if rare.unwrittenIn != nil {
			rare.unwrittenIn.Delete(it.Arrival)
		}
		if rare.unqueuedIn != nil {
			rare.unqueuedIn.Delete(dueEntry{it.began, it})
		}
		b.watchers.remove(rare.watches, it)
	}
	b.timers.stop(it.timer)
	it.indexEntry = indexEntry{}
	b.unsettled = true
}

// placeAgain brings the index up to date for items whose own state has not changed.
func (b *Board) placeAgain(items []*item) {
	for _, it := range items {
		b.unplace(it)
		b.place(it)
	}
}

// addLoad adds an item's charge to the loads of its person or agent, or with a sign of -1 takes it off.
func (b *Board) addLoad(it *item, sign int) {
	c := it.charge
	if c.agent != nil {
		c.agent.load, c.agent.items = c.agent.load+sign*c.weight, c.agent.items+sign
		b.agentFreed = b.agentFreed || sign < 0 && c.agent.MaxActive != nil
	}
	p := c.person
	if p == nil {
		return
	}
	b.changedPeople.add(personChange{person: p})
	b.load.add(p, sign*c.own)
	for _, r := range c.rules {
		r.load.add(p, sign*c.weight)
	}
	if sign < 0 {
		delete(p.held, it)
		b.stranded.Delete(it.Arrival)
		b.markFreed(p)
		return
	}
	if p.held == nil {
		p.held = map[*item]bool{}
	}
	p.held[it] = true
	b.indexStranded(it)
	b.unsettled = true
}
