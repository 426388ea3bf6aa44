package scheduler

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

const defaultTicketCap = 5

// config is a valid workspace without its people, indexed for the board. Maps are keyed by folded id.
type config struct {
	*validate.Config
	types  map[string]*ticketType
	agents map[string]*agent
	rules  []*rule // in the order in which they are checked
	ruleOf map[string]*rule
	covers map[coverKey][]*rule
	// lastCovered caches the latest lookup in covers, since one command repeats it many times.
	lastCovered  coverKey
	lastCovering []*rule

	fourEyes     bool     // whether any rule has not_holder_of
	preferFields []string // the folded fields that rules prefer by
}

type ticketType struct {
	*validate.Type
	// used lists the fields that rules use. An item keeps a value for each, in this order.
	used  []*engine.Field
	slots map[string]int
}

type agent struct {
	engine.Agent
	load int
}

// rule is a Rule with its defaults filled in, and its queue.
type rule struct {
	engine.Rule
	index int
	pick  engine.Pick
	limit int // its cap, or 0 for none

	excluded, paced bitset.BitSet
	load            loadCounter
	pool            inAny // everyone in the groups that it takes people from
	plain           *lane // see Board.plainLane
	queue
}

// configure replaces the configuration and empties the index. The caller then places every item.
func (b *Board) configure(spec engine.Workspace) {
	c := &config{
		Config: validate.NewConfig(spec), types: map[string]*ticketType{}, agents: map[string]*agent{},
		ruleOf: map[string]*rule{}, covers: map[coverKey][]*rule{},
	}
	for key, a := range c.Agents {
		c.agents[key] = &agent{Agent: *a}
	}
	for key, t := range c.Types {
		c.types[key] = &ticketType{Type: t, slots: map[string]int{}}
	}
	if b.config != nil {
		// An unchanged type keeps its slots, since its items' bodies are not loaded and could not fill new ones.
		for key, t := range c.types {
			if old := b.types[key]; old != nil && reflect.DeepEqual(old.Type.Type, t.Type.Type) {
				for _, field := range old.used {
					t.use(field.ID)
				}
			}
		}
	}
	for i, spec := range spec.Rules {
		r := &rule{Rule: spec, index: i, pick: pickOf(spec), limit: limitOf(spec), queue: queue{byKey: map[laneKey]*lane{}}}
		if r.pool = (inAny{people: &b.personIndex, groups: spec.FromGroups}); len(spec.FromGroups) == 0 {
			r.pool.groups = spec.Groups
		}
		r.load.limit = func(*person) int { return r.limit }
		for _, id := range spec.TypeIDs() {
			for _, field := range fieldIDs(spec) {
				c.types[engine.Fold(id)].use(field)
			}
		}
		if spec.Prefer != nil && spec.Prefer.Same != engine.SameStage && !slices.Contains(c.preferFields, engine.Fold(spec.Prefer.Same)) {
			c.preferFields = append(c.preferFields, engine.Fold(spec.Prefer.Same))
		}
		c.fourEyes = c.fourEyes || len(spec.NotHolderOf) > 0
		c.rules, c.ruleOf[engine.Fold(spec.ID)] = append(c.rules, r), r
	}
	b.config = c
	b.resetIndex()
}

func (t *ticketType) use(id string) {
	key := engine.Fold(id)
	if _, used := t.slots[key]; !used && t.Field(key) != nil {
		t.slots[key] = len(t.used)
		t.used = append(t.used, t.Field(key))
	}
}

// fieldIDs returns every field that the rule reads.
func fieldIDs(r engine.Rule) []string {
	ids := slices.Clone(r.SkillIDs())
	for _, entry := range r.Order {
		if entry.By != engine.ByPriority {
			ids = append(ids, entry.By)
		}
	}
	if r.Prefer != nil && r.Prefer.Same != engine.SameStage {
		ids = append(ids, r.Prefer.Same)
	}
	return ids
}

func pickOf(r engine.Rule) engine.Pick {
	if r.Stage != "" {
		return cmp.Or(r.Pick, engine.RoundRobin)
	}
	return cmp.Or(r.Pick, engine.LeastLoaded)
}

// limitOf returns the rule's cap, or 0 for none.
func limitOf(r engine.Rule) int {
	switch {
	case r.MaxActive != nil:
		return *r.MaxActive
	case r.Stage == "":
		return defaultTicketCap
	}
	return 0
}

// Config returns the workspace without its people, with the rules in the order in which they are
// checked. Its lists are shared and must not be changed.
func (b *Board) Config() engine.Workspace { return b.Spec }
