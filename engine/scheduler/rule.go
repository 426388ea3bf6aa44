package scheduler

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
	"github.com/allot/allot/engine/validate"
)

const defaultTicketCap = 5

// rule is a Rule with its queue.
type rule struct {
	ruleSettings
	board *Board
	// edition counts the changes of its settings; see lane.filters.
	edition int

	excluded, paced bitset.BitSet
	load            loadCounter
	pool            inAny // everyone in the groups that it takes people from
	plain           *lane // see Board.plainLane
	queue
}

// ruleSettings is a Rule with its defaults filled in.
type ruleSettings struct {
	engine.Rule
	index int
	pick  engine.Pick
	limit int // its cap, or 0 for none
	hours *roster.Hours
	// criteria are its conditions, by the id of a type.
	criteria map[string]*criteria
	// dueField is set if an order by due_at means a field of that name.
	dueField bool
	// parks is set if any of its types has parked statuses.
	parks bool
}

func (c *config) addRule(spec engine.Rule, hours *roster.Hours) {
	r := &rule{
		ruleSettings: ruleSettings{Rule: spec, index: len(c.rules), pick: pickOf(spec), limit: limitOf(spec), hours: hours, criteria: map[string]*criteria{}},
		queue:        queue{byKey: map[laneKey]*lane{}, heavy: map[*lane]bool{}, shortlists: map[shortlistKey]*shortlist{}},
	}
	r.load.limit = r.capFor
	for _, id := range r.TypeIDs() {
		t := c.types[engine.Fold(id)]
		for _, field := range fieldIDs(r.Rule) {
			t.kept.use(field)
		}
		r.criteria[id] = t.kept.criteria(r.When, r.Unless)
		r.dueField, r.parks = r.dueField || t.Field(engine.ByDueAt) != nil, r.parks || len(t.Parked) > 0
	}
	if r.Prefer != nil && r.Prefer.Same != engine.SameStage && !slices.Contains(c.preferFields, engine.Fold(r.Prefer.Same)) {
		c.preferFields = append(c.preferFields, engine.Fold(r.Prefer.Same))
	}
	c.fourEyes, c.reclaims, c.wrapsUp = c.fourEyes || len(r.NotHolderOf) > 0, c.reclaims || r.Reclaim != nil, c.wrapsUp || r.WrapUp > 0
	c.rules, c.ruleOf[engine.Fold(r.ID)] = append(c.rules, r), r
}

// placesLike reports whether two versions of a rule put a waiting item that both cover in the same place, until the same
// time. It leaves out the keys that are known not to matter to that.
func (r *rule) placesLike(other *rule) bool {
	placing := func(r engine.Rule) engine.Rule {
		r.Space, r.Groups, r.Statuses, r.FromGroups = "", nil, nil, nil
		r.Exclude, r.Role, r.Roster, r.RequireReady, r.RequireOnline = nil, "", "", false, false
		r.MaxActive, r.WrapUp, r.Pace, r.Pick, r.Offer = nil, 0, nil, "", min(r.Offer, 1)
		r.Reclaim, r.NotifyOn, r.NotifyHolder = nil, "", false
		return r
	}
	return r.usesOwnGroup() == other.usesOwnGroup() && reflect.DeepEqual(placing(r.Rule), placing(other.Rule))
}

// holdsLike reports whether two versions of a rule that place alike also treat alike the items that it has given out.
func (r *rule) holdsLike(other *rule) bool {
	same := other.Rule
	same.Space, same.MaxActive, same.WrapUp, same.Pace, same.Pick, same.NotifyOn = r.Space, r.MaxActive, r.WrapUp, r.Pace, r.Pick, r.NotifyOn
	if r.Offer == 0 { // these can withdraw an offer, and take nothing from a holder
		same.Exclude, same.Role = r.Exclude, r.Role
	}
	return reflect.DeepEqual(r.Rule, same)
}

// capFor returns a person's cap under the rule, or 0 for none.
func (r *rule) capFor(p *person) int { return cmp.Or(p.Caps[r.ID], r.limit) }

// usesOwnGroup reports whether the rule takes people from each ticket's own group.
func (r *rule) usesOwnGroup() bool { return len(r.Groups) > 0 && len(r.FromGroups) == 0 }

// fieldIDs returns every field that the rule reads, but for those of its conditions.
func fieldIDs(r engine.Rule) []string {
	ids := slices.Concat(r.SkillIDs(), r.ExcludeFields)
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

// mayServe reports whether the rule could ever give the person anything, going by their groups and roles.
func (r *rule) mayServe(p *person) bool {
	_, hasRole := validate.Spelling(r.Role, p.Roles)
	return (hasRole || r.Role == "") && !r.excluded.Test(p.bit) && r.pool.passes(p, "")
}
