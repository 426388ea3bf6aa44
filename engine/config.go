package engine

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// config is a valid workspace without its people, indexed for the board. Maps are keyed by folded id.
type config struct {
	spec   Workspace
	groups map[string]string
	types  map[string]*ticketType
	agents map[string]*agent
	// skillFields has each field once, however many types have it.
	skillFields map[string]*skillField
	rules       []*rule // in the order in which they are checked
	ruleOf      map[string]*rule
	covers      map[coverKey][]*rule
	// lastCovered is the latest entry of covers to be used. One command asks for the same many times.
	lastCovered  coverKey
	lastCovering []*rule

	fourEyes     bool     // whether any rule has not_holder_of
	preferFields []string // the folded fields that rules prefer by
}

type ticketType struct {
	Type
	fields map[string]*Field
	// used lists the fields that rules use. An item keeps a value for each, in this order.
	used  []*Field
	slots map[string]int
}

type agent struct {
	Agent
	load int
}

// rule is a Rule with its defaults filled in, and its queue.
type rule struct {
	Rule
	index int
	pick  Pick

	excluded, paced bitset.BitSet
	load            tally
	pool            inAny // all whom it draws on
	plain           *lane // see Board.plainLane
	queue
}

// newConfig indexes the parts of a workspace that rules and people are checked against.
func newConfig(spec Workspace) *config {
	c := &config{
		spec: spec, groups: map[string]string{}, types: map[string]*ticketType{}, agents: map[string]*agent{},
		ruleOf: map[string]*rule{}, covers: map[coverKey][]*rule{}, skillFields: skillFieldsOf(spec.Types),
	}
	for _, group := range spec.Groups {
		c.groups[Fold(group)] = group
	}
	for _, a := range spec.Agents {
		c.agents[Fold(a.ID)] = &agent{Agent: a}
	}
	for _, spec := range spec.Types {
		t := &ticketType{Type: spec, fields: map[string]*Field{}, slots: map[string]int{}}
		for i, field := range spec.Fields {
			t.fields[Fold(field.ID)] = &spec.Fields[i]
		}
		c.types[Fold(spec.ID)] = t
	}
	return c
}

// configure replaces the configuration and empties the index. The caller then places every item.
func (b *Board) configure(spec Workspace) {
	c := newConfig(spec)
	if b.config != nil {
		// An unchanged type keeps its slots, since its items' bodies are not at hand to fill new ones from.
		for key, t := range c.types {
			if old := b.types[key]; old != nil && reflect.DeepEqual(old.Type, t.Type) {
				for _, field := range old.used {
					t.use(field.ID)
				}
			}
		}
	}
	for i, spec := range spec.Rules {
		r := &rule{Rule: spec, index: i, pick: spec.pick(), queue: queue{byKey: map[laneKey]*lane{}}}
		if r.pool = (inAny{staff: &b.staff, groups: spec.FromGroups}); len(spec.FromGroups) == 0 {
			r.pool.groups = spec.Groups
		}
		limit := spec.limit()
		r.load.limit = func(*person) int { return limit }
		for _, id := range spec.typeIDs() {
			for _, field := range spec.fieldIDs() {
				c.types[Fold(id)].use(field)
			}
		}
		if spec.Prefer != nil && spec.Prefer.Same != SameStage && !slices.Contains(c.preferFields, Fold(spec.Prefer.Same)) {
			c.preferFields = append(c.preferFields, Fold(spec.Prefer.Same))
		}
		c.fourEyes = c.fourEyes || len(spec.NotHolderOf) > 0
		c.rules, c.ruleOf[Fold(spec.ID)] = append(c.rules, r), r
	}
	b.config = c
	b.resetIndex()
}

func (t *ticketType) use(id string) {
	key := Fold(id)
	if _, used := t.slots[key]; !used && t.fields[key] != nil {
		t.slots[key] = len(t.used)
		t.used = append(t.used, t.fields[key])
	}
}

func (t *ticketType) isDone(status string) bool { return slices.Contains(t.Done, status) }

// stage checks a stage with its key, and returns the form in which it is stored.
func (t *ticketType) stage(stage string) (string, error) {
	name, key, keyed := strings.Cut(stage, ":")
	if _, err := oneOf("stage", "stage", name, t.Stages); err != nil {
		return "", err
	}
	if keyed {
		if key, err := newName("stage", key); err != nil || strings.Contains(key, "/") {
			return "", invalid("stage", "the key in %q must be 1 to %d bytes of printable text without a slash", clip(stage), MaxNameBytes)
		}
	}
	return foldStage(stage), nil
}

func (c *config) group(field, name string) (string, error) {
	if group, ok := c.groups[Fold(name)]; ok {
		return group, nil
	}
	return "", unknown(field, "group", name, maps.Values(c.groups))
}

func (c *config) ticketType(field, name string) (*ticketType, error) {
	if t := c.types[Fold(name)]; t != nil {
		return t, nil
	}
	return nil, unknown(field, "type", name, maps.Keys(c.types))
}

func (c *config) agentID(field, name string) (string, error) {
	if a := c.agents[Fold(name)]; a != nil {
		return a.ID, nil
	}
	return "", unknown(field, "agent", name, maps.Keys(c.agents))
}

func (r Rule) typeIDs() []string {
	if r.Type != "" {
		return []string{r.Type}
	}
	return r.Types
}

// skillIDs returns the fields whose values a person needs.
func (r Rule) skillIDs() []string {
	if r.Language == "" {
		return r.Skills
	}
	return append(slices.Clip(r.Skills), r.Language)
}

// fieldIDs returns every field that the rule reads.
func (r Rule) fieldIDs() []string {
	ids := slices.Clone(r.skillIDs())
	for _, entry := range r.Order {
		if entry.By != ByPriority {
			ids = append(ids, entry.By)
		}
	}
	if r.Prefer != nil && r.Prefer.Same != SameStage {
		ids = append(ids, r.Prefer.Same)
	}
	return ids
}

func (r Rule) pick() Pick {
	if r.Stage != "" {
		return cmp.Or(r.Pick, RoundRobin)
	}
	return cmp.Or(r.Pick, LeastLoaded)
}

// limit returns the rule's cap, or 0 for none.
func (r Rule) limit() int {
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
func (b *Board) Config() Workspace { return b.spec }
