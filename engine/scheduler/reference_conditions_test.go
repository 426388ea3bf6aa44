package scheduler_test

import (
	"cmp"
	"slices"

	"github.com/allot/allot/engine"
)

// refTests has one test for each key that random conditions use: as a file has it, and what it means.
var refTests = map[string]struct {
	written any
	holds   func(*refItem) bool
}{
	"priority": {map[string]any{"min": "HIGH"}, func(it *refItem) bool { return it.priority >= 3 }},
	"amount":   {map[string]any{"min": -1, "max": 2}, func(it *refItem) bool { return it.amount != 0 && -1 <= it.amount && it.amount <= 2 }},
	"language": {[]any{"hindi", nil}, func(it *refItem) bool { return cmp.Or(it.ownLanguage, it.language) != "english" }},
	"customer": {map[string]any{"contains": []string{"ME", "glob"}}, func(it *refItem) bool { return it.customer == "acme" || it.customer == "globex" }},
	"title":    {map[string]any{"contains": "refund"}, func(it *refItem) bool { return it.title == "A Refund" }},
	"labels":   {"spam", func(it *refItem) bool { return slices.Contains(it.labels, "Spam") }},
	"group":    {nil, func(it *refItem) bool { return it.group == "" }},
	"status":   {"open", func(it *refItem) bool { return it.status == "open" }},
	"instance": {map[string]any{"min": 2}, func(it *refItem) bool { return it.instance >= 2 }},
}

func anyHolds(conditions engine.Conditions, it *refItem) bool {
	return slices.ContainsFunc(conditions, func(condition engine.Fields) bool {
		for key := range condition {
			if !refTests[key].holds(it) {
				return false
			}
		}
		return true
	})
}

func meets(when, unless engine.Conditions, it *refItem) bool {
	return (when == nil || anyHolds(when, it)) && !anyHolds(unless, it)
}

// conditions returns a when and an unless, each with the given chance, that share no key.
func (d dice) conditions(chance float64, more ...string) (when, unless engine.Conditions) {
	keys := append([]string{"priority", "amount", "language", "customer", "title", "labels"}, more...)
	d.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	of := func(keys ...string) engine.Fields {
		condition := engine.Fields{}
		for _, key := range keys {
			condition[key] = refTests[key].written
		}
		return condition
	}
	return maybe(d, chance, oneOf(d, engine.Conditions{of(keys[0])}, engine.Conditions{of(keys[0]), of(keys[1], keys[2])})),
		maybe(d, chance, oneOf(d, engine.Conditions{of(keys[3])}, engine.Conditions{of(keys[3], keys[4])}))
}

// triage fills in a ticket. held says whether it had a holder as the patch left it, and barred who
// could not have it before the patch.
func (m *reference) triage(it *refItem, patch engine.Ticket, held bool, barred ...string) {
	before := refItem{refTicket: new(*it.refTicket)}
	weighed := patch.Weight.Given || it.weight > 1
	for _, entry := range m.jobs.Triage {
		if !meets(entry.When, entry.Unless, &before) {
			continue
		}
		language, _ := entry.Set.Fields["language"].(string)
		it.group, it.language = cmp.Or(it.group, entry.Set.Group), cmp.Or(it.language, language)
		it.priority = cmp.Or(it.priority, max(slices.Index(engine.Priorities, entry.Set.Priority), 0))
		if !weighed && entry.Set.Weight > 0 {
			it.weight, weighed = entry.Set.Weight, true
		}
		if p := m.person(entry.Set.Assignee); !held && it.open && p != nil && p.active && !slices.Contains(barred, p.id) {
			m.giveByHand(it, p.id)
			held = true
		}
	}
}
