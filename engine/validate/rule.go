package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// ruleCheck turns a rule into its stored form.
type ruleCheck struct {
	*checker
	engine.Rule
	old engine.Rule
}

func (p *Proposal) checkRule(r, old engine.Rule) (engine.Rule, error) {
	c := &ruleCheck{checker: &checker{Proposal: p}, Rule: r, old: old}
	for _, part := range []func(){c.checkTypes, c.checkScope, c.checkWhen, c.checkPeople, c.checkOrder, c.checkOptions, c.checkEscalation} {
		if part(); c.err != nil {
			break
		}
	}
	return c.Rule, c.err
}

func (c *ruleCheck) checkTypes() {
	if c.Space = cmp.Or(strings.TrimSpace(c.Space), engine.DefaultSpace); engine.Fold(c.Space) == engine.Fold(c.old.Space) {
		c.Space = c.old.Space
	}
	resolveKey(c.checker, "space", &c.Space, NewName)
	resolveKey(c.checker, "type", &c.Type, c.cover)
	resolveList(c.checker, "types", &c.Types, c.cover)
	c.refuseIf(c.Type != "" && len(c.Types) > 0, "types", "a rule has either type or types, not both")
	c.refuseIf(len(c.covered) == 0, "type", "a rule needs a type")
}

func (c *ruleCheck) checkScope() {
	resolveKey(c.checker, "stage", &c.Stage, c.stage())
	resolveList(c.checker, "groups", &c.Groups, c.Group)
	resolveList(c.checker, "statuses", &c.Statuses, c.status())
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

func (c *ruleCheck) checkWhen() {
	c.checkConditions(&c.When, &c.Unless, c.Stage != "")
	c.checkOverlap(c.When, c.Unless, engine.KeyGroup, c.Groups)
	c.checkOverlap(c.When, c.Unless, engine.KeyStatus, c.Statuses)
	resolveKey(c.checker, "calendar", &c.Calendar, c.calendarID)
}

func (c *ruleCheck) checkPeople() {
	resolveList(c.checker, "from_groups", &c.FromGroups, c.Group)
	resolveList(c.checker, "exclude", &c.Exclude, c.personID)
	resolveList(c.checker, "exclude_fields", &c.ExcludeFields, c.field())
	for i, id := range c.ExcludeFields {
		for _, t := range c.covered {
			if field := t.Field(id); field != nil {
				c.refuseIf(field.Kind != engine.FieldText && field.Kind != engine.FieldTags, at("exclude_fields", i),
					"%q is a %s field, and only a text or tags field names people", id, field.Kind)
			}
		}
	}
	resolveKey(c.checker, "role", &c.Role, NewName)
	resolveList(c.checker, "skills", &c.Skills, c.field())
	resolveKey(c.checker, "language", &c.Language, c.field())
	resolveList(c.checker, "not_holder_of", &c.NotHolderOf, c.stage())
	resolveKey(c.checker, "roster", &c.Roster, among("roster", []engine.Roster{engine.RosterOnShift, engine.RosterPresent}))
	resolveKey(c.checker, "pick", &c.Pick, among("pick", engine.Picks))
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
		c.refuseIf(strings.TrimSpace(entry.By) == "", place+".by", "must be priority, due_at or a field")
		c.refuseIf(slices.Contains(c.old.Order, entry) && !c.canSort(c.Rule, entry), place+".by",
			"rule %q would sort by %q, which its type would no longer have; remove this entry or keep the field", c.ID, entry.By)
		resolveKey(c.checker, place+".by", &entry.By, c.field(engine.ByPriority, engine.ByDueAt))
		resolveKey(c.checker, place+".direction", &entry.Direction, among("direction", []engine.Direction{engine.Ascending, engine.Descending}))
		c.refuseIf(seen[engine.Fold(entry.By)], place+".by", "the order has %q twice", entry.By)
		c.refuseIf(entry.Worth > 0 && entry.By != engine.ByPriority, place+".worth", "worth goes only with by: priority, not with by: %s", entry.By)
		var kind engine.FieldKind
		for _, t := range c.covered {
			if field := t.Field(entry.By); field != nil {
				c.refuseIf(field.Kind.IsList(), place+".by", "%q is a %s field, which has no order", entry.By, field.Kind)
				c.refuseIf(kind != "" && kind != field.Kind, place+".by", "%q is a %s field in one of the types and a %s field in another", entry.By, kind, field.Kind)
				kind = field.Kind
			}
		}
		seen[engine.Fold(entry.By)], c.Order = true, append(c.Order, entry)
	}
}

func (c *ruleCheck) checkOptions() {
	c.err = checkDurations(ruleDurations(&c.Rule))
	c.refuseIf(c.Pull && c.Offer > 0, "offer", "does not go with pull, under which people ask for their work")
	if c.Pace != nil {
		c.refuseIf(c.Pace.Count < 1, "pace.count", "must be above 0")
		c.refuseIf(c.Pace.Per <= 0, "pace.per", "must be a duration above 0, such as 1m")
	}
	if c.Reclaim != nil {
		c.refuseIf(*c.Reclaim == engine.Reclaim{}, "reclaim", "needs unavailable, untouched or absent, with a duration above 0")
	}
	if c.Prefer != nil {
		c.Prefer = new(*c.Prefer)
		resolveKey(c.checker, "prefer.same", &c.Prefer.Same, c.field(engine.SameStage))
		c.refuseIf(c.Prefer.Same == "", "prefer.same", "must be a field, or stage")
		if c.Prefer.Same == engine.SameStage {
			c.refuseIf(c.Stage == "", "prefer.same", "prefer: {same: stage} needs a rule with a stage")
			c.refuseIf(slices.Contains(c.NotHolderOf, c.Stage), "prefer.same", "prefer asks for the last holder of %q, whom not_holder_of bars", c.Stage)
		}
	}
}

func (c *ruleCheck) checkEscalation() {
	resolveKey(c.checker, "agent", &c.Agent, c.agentID)
	if c.Fallback != nil {
		c.Fallback = new(*c.Fallback)
		resolveKey(c.checker, "fallback.agent", &c.Fallback.Agent, c.agentID)
		resolveList(c.checker, "fallback.only", &c.Fallback.Only, among("reason", engine.WaitingReasons))
		c.refuseIf(c.Fallback.Agent == "", "fallback.agent", "a fallback needs an agent")
		c.refuseIf(c.Fallback.Agent == c.Agent, "fallback.agent", "agent and fallback both name %q, which cannot go both first and last", c.Agent)
	}
	resolveList(c.checker, "notify", &c.Notify, c.recipient)
	resolveKey(c.checker, "notify_on", &c.NotifyOn, among("setting", []engine.NotifyOn{engine.NewReason, engine.EachAttempt}))
	c.refuseIf(c.NotifyAfter > 0 && len(c.Notify) == 0, "notify_after", "notify_after needs notify")
	c.refuseIf(c.NotifyOn == engine.EachAttempt && len(c.Notify) == 0, "notify_on", "notify_on needs notify")
}
