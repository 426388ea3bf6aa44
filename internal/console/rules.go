package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/console/ui"
)

var ruleEditor = editor[engine.Rule]{
	noun: "rule", list: "/setup/rules", page: (*visit).rulePage,
	in:  func(w *engine.Workspace) *[]engine.Rule { return &w.Rules },
	out: func(r *engine.Removal) *[]string { return &r.Rules },
	id:  func(r *engine.Rule) *string { return &r.ID },
	initial: func(config engine.Workspace) (rule engine.Rule) {
		if len(config.Types) > 0 {
			rule.Type, rule.Statuses = config.Types[0].ID, openStatuses(config.Types[0])
		}
		if len(config.Groups) == 1 {
			rule.Groups = config.Groups
		}
		return rule
	},
	// The form has one control for type and types.
	toForm: func(rule engine.Rule) engine.Rule {
		rule.Type, rule.Types = "", rule.TypeIDs()
		return rule
	},
	fromForm: func(rule engine.Rule) engine.Rule {
		if len(rule.Types) == 1 {
			rule.Type, rule.Types = rule.Types[0], nil
		}
		return rule
	},
}

func spaceOf(rule engine.Rule) string { return cmp.Or(rule.Space, engine.DefaultSpace) }

func openStatuses(t engine.Type) []string {
	return slices.DeleteFunc(slices.Clone(t.Statuses), func(status string) bool { return hasName(t.Done, status) })
}

// ruleChoices is what the menus of a rule's form offer, given the types that it covers.
type ruleChoices struct {
	types, spaces, agents, stages, statuses []string
	// skills lists the fields that can be skills, and single the fields that hold one value.
	skills, single []string
}

func choicesFor(d *draft) (c ruleChoices) {
	add := func(list *[]string, names ...string) {
		for _, name := range names {
			if !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
	}
	for _, rule := range d.config.Rules {
		add(&c.spaces, spaceOf(rule))
	}
	for _, agent := range d.config.Agents {
		c.agents = append(c.agents, agent.ID)
	}
	for _, t := range d.config.Types {
		if c.types = append(c.types, t.ID); !d.Has("types", t.ID) {
			continue
		}
		add(&c.stages, t.Stages...)
		add(&c.statuses, openStatuses(t)...)
		for _, field := range t.Fields {
			if canBeSkill(field) {
				add(&c.skills, field.ID)
			}
			if field.Kind != engine.FieldMultiselect {
				add(&c.single, field.ID)
			}
		}
	}
	return c
}

func canBeSkill(field engine.Field) bool {
	return field.Kind.HasOptions() || field.Kind == engine.FieldText
}

func (v *visit) rules() error {
	var config engine.Workspace
	waiting := map[string]int{}
	err := v.look(func(b *scheduler.Board) {
		config = b.Config()
		for _, queue := range b.Queues() {
			waiting[queue.Rule] = queue.Waiting
		}
	})
	if err != nil {
		return err
	}
	search := engine.Fold(v.param("q"))
	found := slices.DeleteFunc(slices.Clone(config.Rules), func(rule engine.Rule) bool {
		return !mentions(search, rule.ID, spaceOf(rule), covers(rule))
	})
	return v.render(v.rulesPage(config.Rules, paginate(v, "page", pageSize, found), waiting))
}

// bySpace splits rules, which are in the order in which they are checked, where the space changes.
func bySpace(rules []engine.Rule) (spaces [][]engine.Rule) {
	for i, rule := range rules {
		if i == 0 || !sameName(spaceOf(rule), spaceOf(rules[i-1])) {
			spaces = append(spaces, nil)
		}
		spaces[len(spaces)-1] = append(spaces[len(spaces)-1], rule)
	}
	return spaces
}

// neighbour returns the index of a rule and of the one a step away, if that is in the same space.
func neighbour(rules []engine.Rule, id string, step int) (from, to int, ok bool) {
	from = slices.IndexFunc(rules, func(rule engine.Rule) bool { return rule.ID == id })
	to = from + step
	return from, to, from >= 0 && to >= 0 && to < len(rules) && sameName(spaceOf(rules[from]), spaceOf(rules[to]))
}

var moves = map[string]int{"up": -1, "down": 1}

// moveRule lists all of a space's rules in their new order, which is how a file sets it.
func (v *visit) moveRule() error {
	config, err := v.config()
	if err != nil {
		return err
	}
	rules := slices.Clone(config.Rules)
	from, to, ok := neighbour(rules, v.param("id"), moves[v.param("move")])
	if !ok {
		return engine.Errorf(engine.Conflict, "", "the rule cannot move further that way")
	}
	rules[from], rules[to] = rules[to], rules[from]
	space := spaceOf(rules[to])
	rules = slices.DeleteFunc(rules, func(rule engine.Rule) bool { return !sameName(spaceOf(rule), space) })
	result, err := v.do(engine.Apply{File: engine.Workspace{Rules: rules}})
	if err != nil {
		return err
	}
	return v.done(strings.TrimSpace(assignedNote(result)))
}

// covers says in words which work a rule covers.
func covers(rule engine.Rule) string {
	text := strings.Join(rule.TypeIDs(), ", ") + " tickets"
	if rule.Stage != "" {
		text = "The stage " + rule.Stage + " of " + text
	} else {
		text = "All " + text
	}
	if len(rule.Groups) > 0 {
		text += " in " + strings.Join(rule.Groups, ", ")
	}
	if len(rule.Statuses) > 0 {
		text += " that are " + strings.Join(rule.Statuses, " or ")
	}
	if rule.After > 0 {
		text += ", after " + rule.After.String()
	}
	return text
}

// ordering says in words how a rule's queue is sorted.
func ordering(rule engine.Rule) string {
	if len(rule.Order) == 0 {
		return "The oldest is served first"
	}
	text := "Served by "
	for _, order := range rule.Order {
		text += order.By + ", then "
	}
	return text + "age"
}

// traits names the settings that set a rule apart.
func traits(rule engine.Rule) (names []string) {
	add := func(set bool, name string) {
		if set {
			names = append(names, name)
		}
	}
	if rule.MaxActive != nil {
		add(true, fmt.Sprint("Cap ", *rule.MaxActive))
	}
	add(rule.Agent != "", "Agent first")
	add(len(rule.FromGroups) > 0, "Overflow")
	add(rule.Offer > 0, "Offers")
	add(len(rule.NotHolderOf) > 0, "Four eyes")
	add(rule.Fallback != nil, "Fallback")
	add(rule.Reclaim != nil, "Reclaim")
	add(rule.Prefer != nil, "Sticky")
	add(rule.Pace != nil, "Paced")
	add(rule.Roster != "", ui.Words(rule.Roster))
	add(len(rule.Skills) > 0 || rule.Language != "", "Skills")
	add(rule.RequireReady, "Ready")
	add(rule.RequireOnline, "Online")
	add(len(rule.Notify) > 0, "Mails")
	return names
}
