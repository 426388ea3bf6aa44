package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// ruleCheck turns a rule into its stored form. It keeps the first refusal, after which it does nothing.
type ruleCheck struct {
	*Proposal
	engine.Rule
	old     engine.Rule
	covered []*Type
	err     error
}

func (p *Proposal) checkRule(r, old engine.Rule) (engine.Rule, error) {
	c := &ruleCheck{Proposal: p, Rule: r, old: old}
	for _, part := range []func(){c.checkTypes, c.checkScope, c.checkPeople, c.checkOrder, c.checkOptions, c.checkEscalation} {
		if part(); c.err != nil {
			break
		}
	}
	return c.Rule, c.err
}

// refuseIf refuses the rule if the condition holds.
func (c *ruleCheck) refuseIf(condition bool, field, format string, args ...any) {
	if condition && c.err == nil {
		c.err = invalid(field, format, args...)
	}
}

// resolveKey gives a name its stored spelling, unless it is blank.
func resolveKey[T ~string](c *ruleCheck, field string, name *T, resolve func(string, T) (T, error)) {
	if *name = T(strings.TrimSpace(string(*name))); c.err == nil && *name != "" {
		*name, c.err = resolve(field, *name)
	}
}

func resolveList[T ~string](c *ruleCheck, field string, names *[]T, resolve func(string, T) (T, error)) {
	if c.err == nil {
		*names, c.err = resolveAll(field, *names, resolve)
	}
}

// ofTypes makes a resolver of the names that any of the rule's types lists.
func (c *ruleCheck) ofTypes(what string, list func(*Type) []string) func(string, string) (string, error) {
	var known []string
	for _, t := range c.covered {
		known = append(known, list(t)...)
	}
	return among(what, known)
}

func (c *ruleCheck) stage() func(string, string) (string, error) {
	return c.ofTypes("stage", func(t *Type) []string { return t.Stages })
}

// field resolves a field of any of the rule's types, or one of the given words.
func (c *ruleCheck) field(words ...string) func(string, string) (string, error) {
	return c.ofTypes("field", func(t *Type) []string {
		ids := slices.Clone(words)
		for _, field := range t.Fields {
			ids = append(ids, field.ID)
		}
		return ids
	})
}

func (c *ruleCheck) checkTypes() {
	if c.Space = cmp.Or(strings.TrimSpace(c.Space), engine.DefaultSpace); engine.Fold(c.Space) == engine.Fold(c.old.Space) {
		c.Space = c.old.Space
	}
	resolveKey(c, "space", &c.Space, NewName)
	typeID := func(field, name string) (string, error) {
		t, err := c.Config.Type(field, name)
		if err != nil {
			return "", err
		}
		c.covered = append(c.covered, t)
		return t.ID, nil
	}
	resolveKey(c, "type", &c.Type, typeID)
	resolveList(c, "types", &c.Types, typeID)
	c.refuseIf(c.Type != "" && len(c.Types) > 0, "types", "a rule has either type or types, not both")
	c.refuseIf(len(c.covered) == 0, "type", "a rule needs a type")
}

func (c *ruleCheck) checkScope() {
	resolveKey(c, "stage", &c.Stage, c.stage())
	resolveList(c, "groups", &c.Groups, c.Group)
	resolveList(c, "statuses", &c.Statuses, c.ofTypes("status", func(t *Type) []string { return t.Statuses }))
	if c.Stage != "" {
		c.refuseIf(len(c.Statuses) > 0, "statuses", "statuses do not go with stage: a stage rule covers the stage whatever the ticket's status")
		return
	}
	c.refuseIf(len(c.Groups) == 0, "groups", "a ticket rule needs at least one group")
	c.refuseIf(len(c.Statuses) == 0, "statuses", "a ticket rule needs at least one open status")
	for i, status := range c.Statuses {
		c.refuseIf(!slices.ContainsFunc(c.covered, func(t *Type) bool {
			own, has := Spelling(status, t.Statuses)
			return has && !t.IsDone(own)
		}), at("statuses", i), "%q is a done status, and a rule covers only open ones", status)
	}
}

func (c *ruleCheck) checkPeople() {
	resolveList(c, "from_groups", &c.FromGroups, c.Group)
	resolveList(c, "exclude", &c.Exclude, c.personID)
	resolveKey(c, "role", &c.Role, NewName)
	resolveList(c, "skills", &c.Skills, c.field())
	resolveKey(c, "language", &c.Language, c.field())
	resolveList(c, "not_holder_of", &c.NotHolderOf, c.stage())
	resolveKey(c, "roster", &c.Roster, among("roster", []engine.Roster{engine.RosterOnShift, engine.RosterPresent}))
	resolveKey(c, "pick", &c.Pick, among("pick", engine.Picks))
	c.err = cmp.Or(c.err, checkCap(c.MaxActive))

	unskilled := len(c.SkillIDs()) == 0
	c.refuseIf(c.MinLevel < 0 || c.MinLevel > engine.MaxLevel, "min_level", "must be from 1 to %d", engine.MaxLevel)
	c.refuseIf(c.MinLevel > 0 && unskilled, "min_level", "min_level needs skills or language to apply to")
	c.refuseIf(c.Pick == engine.MostSkilled && unskilled, "pick", "pick: most-skilled needs skills or language to compare")
}

func (c *ruleCheck) checkOrder() {
	entries, seen := c.Order, map[string]bool{}
	c.Order = nil
	for i, entry := range entries {
		place := at("order", i)
		c.refuseIf(strings.TrimSpace(entry.By) == "", place+".by", "must be priority or a field")
		c.refuseIf(slices.Contains(c.old.Order, entry) && !c.canSort(c.Rule, entry), place+".by",
			"rule %q would sort by %q, which its type would no longer have; remove this entry or keep the field", c.ID, entry.By)
		resolveKey(c, place+".by", &entry.By, c.field(engine.ByPriority))
		resolveKey(c, place+".direction", &entry.Direction, among("direction", []engine.Direction{engine.Ascending, engine.Descending}))
		c.refuseIf(seen[engine.Fold(entry.By)], place+".by", "the order has %q twice", entry.By)
		c.refuseIf(entry.Worth > 0 && entry.By != engine.ByPriority, place+".worth", "worth goes only with by: priority, not with by: %s", entry.By)
		var kind engine.FieldKind
		for _, t := range c.covered {
			if field := t.Field(entry.By); field != nil {
				c.refuseIf(field.Kind == engine.FieldMultiselect, place+".by", "%q is a multiselect field, which has no order", entry.By)
				c.refuseIf(kind != "" && kind != field.Kind, place+".by", "%q is a %s field in one of the types and a %s field in another", entry.By, kind, field.Kind)
				kind = field.Kind
			}
		}
		seen[engine.Fold(entry.By)], c.Order = true, append(c.Order, entry)
	}
}

func (c *ruleCheck) checkOptions() {
	c.err = checkDurations(ruleDurations(&c.Rule))
	if c.Pace != nil {
		c.refuseIf(c.Pace.Count < 1, "pace.count", "must be above 0")
		c.refuseIf(c.Pace.Per <= 0, "pace.per", "must be a duration above 0, such as 1m")
	}
	if c.Reclaim != nil {
		c.refuseIf(*c.Reclaim == engine.Reclaim{}, "reclaim", "needs unavailable or untouched, with a duration above 0")
	}
	if c.Prefer != nil {
		c.Prefer = new(*c.Prefer)
		resolveKey(c, "prefer.same", &c.Prefer.Same, c.field(engine.SameStage))
		c.refuseIf(c.Prefer.Same == "", "prefer.same", "must be a field, or stage")
		if c.Prefer.Same == engine.SameStage {
			c.refuseIf(c.Stage == "", "prefer.same", "prefer: {same: stage} needs a rule with a stage")
			c.refuseIf(slices.Contains(c.NotHolderOf, c.Stage), "prefer.same", "prefer asks for the last holder of %q, whom not_holder_of bars", c.Stage)
		}
	}
}

func (c *ruleCheck) checkEscalation() {
	resolveKey(c, "agent", &c.Agent, c.agentID)
	if c.Fallback != nil {
		c.Fallback = new(*c.Fallback)
		resolveKey(c, "fallback.agent", &c.Fallback.Agent, c.agentID)
		resolveList(c, "fallback.only", &c.Fallback.Only, among("reason", engine.WaitingReasons))
		c.refuseIf(c.Fallback.Agent == "", "fallback.agent", "a fallback needs an agent")
		c.refuseIf(c.Fallback.Agent == c.Agent, "fallback.agent", "agent and fallback both name %q, which cannot go both first and last", c.Agent)
	}
	resolveList(c, "notify", &c.Notify, func(field, id string) (string, error) {
		if profile, known := c.Profile(id); known && profile.Email == "" {
			return "", invalid(field, "%s has no mail address", profile.ID)
		}
		return c.personID(field, id)
	})
	resolveKey(c, "notify_on", &c.NotifyOn, among("setting", []engine.NotifyOn{engine.NewReason, engine.EachAttempt}))
	c.refuseIf(c.NotifyAfter > 0 && len(c.Notify) == 0, "notify_after", "notify_after needs notify")
	c.refuseIf(c.NotifyOn == engine.EachAttempt && len(c.Notify) == 0, "notify_on", "notify_on needs notify")
}
