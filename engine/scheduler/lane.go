package scheduler

import (
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

// lane holds, in queue order, the items of a rule that no filter can tell apart. If nobody can take
// its head, nobody can take the rest, so the cost of a settle does not grow with the backlog.
type lane struct {
	laneKey
	rule       *rule
	predicates []predicate // see filters
	edition    int
	needs      traits
	items      *btree.Map[string, *item] // by sort key
	shortlist  *shortlist
	dirty      bool
}

// laneKey is all that the filters and agents see of an item. Lists are joined by line breaks.
type laneKey struct {
	group            string
	skills, language string // each line is a field, a tab and a value
	weight           int
	parked           bool // whether its items take none of a person's own room

	named, earlierHolders, takenFrom, asked string
	tracker                                 string // see trackerKey
	awaited                                 string // the preferred person, while the item waits for them

	agentFirst bool
	last       bool             // whether this is the last rule that covers the items
	fallback   *engine.Fallback // nil until the items have waited long enough for it
	untold     string           // under pull, who is to be mailed once nobody could pull the items
}

type place struct {
	lane *lane
	key  string
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// laneKeyOf returns what an item asks of people under a rule.
func (b *Board) laneKeyOf(r *rule, it *item) laneKey {
	key := laneKey{
		skills: b.skillsNeeded(it, r.Skills...), language: b.skillsNeeded(it, r.Language), weight: it.weight(), parked: b.coverOf(it).parked,
		named: b.namedIn(r, it), earlierHolders: earlierHolders(r, it), takenFrom: it.peek().barred(), awaited: b.awaited(r, it),
		tracker: b.trackerKey(it),
	}
	if asked := it.peek().Asked; r.Offer > 0 && len(asked) > 0 {
		key.asked = strings.Join(slices.Sorted(slices.Values(asked)), "\n")
	}
	if r.usesOwnGroup() {
		key.group = it.ticket.Group
	}
	return key
}

func newLane(r *rule, key laneKey) *lane {
	l := &lane{laneKey: key, rule: r}
	l.addFilters()
	return l
}

func (l *lane) addFilters() {
	l.predicates, l.edition, l.needs = make([]predicate, 0, 6), l.rule.edition, anyTrait
	for _, f := range chain {
		f.add(l.rule.board, l, f)
	}
}

// filters returns the lane's predicates. They are made again when they are first needed after a change of the rule,
// which may have as many lanes as items.
func (l *lane) filters() []predicate {
	if l.edition != l.rule.edition {
		l.addFilters()
	}
	return l.predicates
}

// plainLane returns a lane with only the predicates that the rule has for every item.
func (b *Board) plainLane(r *rule) *lane {
	if r.plain == nil {
		r.plain = newLane(r, laneKey{weight: 1, parked: r.parks})
	}
	return r.plain
}

// trialPlace returns the item as it would stand in a rule's queue, without putting it there.
func (b *Board) trialPlace(r *rule, it *item) place {
	key := b.laneKeyOf(r, it)
	key.last = true // true of most lanes, so an existing one is likely to match
	l := r.byKey[key]
	if l == nil {
		l = newLane(r, key)
	}
	return place{lane: l, key: b.sortKey(r, it)}
}

// enqueue puts a waiting item in the queue of each rule that covers it by now, and returns when
// waiting longer will next change anything.
func (b *Board) enqueue(it *item) Instant {
	next := never
	reached := func(hours *roster.Hours, d engine.Duration) bool {
		if !b.waited(it, hours, d) {
			next = min(next, it.WaitingSince.addOpen(hours, d))
			return false
		}
		return true
	}
	escalation := b.escalation(it)
	if r := escalation.notifier; r != nil {
		reached(r.hours, r.NotifyAfter)
	}
	for _, r := range b.covering(it) {
		if !reached(r.hours, r.After) {
			continue
		}
		if r.Prefer != nil && !reached(nil, r.Prefer.Wait) {
			b.watch(r, it)
		}
		key := b.laneKeyOf(r, it)
		key.agentFirst = r.Agent != "" && !slices.Contains(it.peek().Failed, r.Agent)
		key.last = r == escalation.last
		if f := escalation.fallback; key.last && f != nil && !slices.Contains(it.peek().Failed, f.Agent) && reached(nil, f.After) {
			key.fallback = f
		}
		if key.last && r.Pull {
			key.untold = untold(escalation.notifier, it)
		}
		b.joinLane(r, key, it)
	}
	return next
}
