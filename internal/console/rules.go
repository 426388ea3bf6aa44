package console

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/console/ui"
)

func spaceOf(rule engine.Rule) string { return cmp.Or(rule.Space, engine.DefaultSpace) }

func openStatuses(t engine.Type) []string {
	return slices.DeleteFunc(slices.Clone(t.Statuses), func(status string) bool { return hasName(t.Done, status) })
}

func (v *visit) rules() error {
	var config engine.Workspace
	waiting := map[string]int{}
	err := v.look(func(b *scheduler.Board) {
		config = b.Config()
		for _, rule := range config.Rules {
			_, waiting[rule.ID], _ = b.Waiting(rule.ID, 0, 0)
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
	result, err := v.confirm(scheduler.Guarded{Command: engine.Apply{File: engine.Workspace{Rules: rules}}, Guard: func(b *scheduler.Board) error {
		if !reflect.DeepEqual(b.Config().Rules, config.Rules) {
			return engine.Errorf(engine.Conflict, "", "someone changed the rules at that moment, so it was not moved; try again")
		}
		return nil
	}}, prompt{})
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
	text += conditionsInWords(rule.When, rule.Unless)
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
		if order.By == engine.ByDueAt {
			order.By = "due time"
		}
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
	add(rule.Pull, "On request")
	add(slices.ContainsFunc(rule.Order, func(o engine.Order) bool { return o.By == engine.ByDueAt }), "By due time")
	add(rule.Calendar != "", "Calendar "+rule.Calendar)
	add(rule.Agent != "", "Agent first")
	add(len(rule.FromGroups) > 0, "Overflow")
	add(rule.Offer > 0, "Offers")
	add(len(rule.NotHolderOf)+len(rule.ExcludeFields) > 0, "Four eyes")
	add(rule.Fallback != nil, "Fallback")
	add(rule.Reclaim != nil, "Reclaim")
	add(rule.Prefer != nil, "Sticky")
	add(rule.Pace != nil, "Paced")
	add(rule.WrapUp > 0, "Wrap-up")
	add(rule.Roster != "", ui.Words(rule.Roster))
	add(len(rule.Skills) > 0 || rule.Language != "", "Skills")
	add(rule.RequireReady, "Ready")
	add(rule.RequireOnline, "Online")
	add(len(rule.Notify) > 0, "Mails")
	add(rule.NotifyHolder, "Mails holder")
	return names
}
