package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// features is what a run has to exercise, or its passing would say nothing about them.
var features = []string{
	"pick under a condition", "pick of a tagged item", "pick by due_at", "pick by share", "pick of a deputy", "pick past parked tickets",
	"kept off by exclude_fields", "kept off by holiday", "kept off by opening hours", "kept off by rota", "kept off by leave",
	"kept off by personal cap", "kept off by wrap-up", "kept off by taken back",
	"triage", "pull", "wait under a rule's closed calendar", "wait under an SLA's closed calendar",
	"SLA warning", "SLA breach", "SLA resumed", "SLA due by a field",
	"reclaim by an SLA", "reclaim from someone absent", "reclaim by another rule than gave it", "mail about an SLA", "mail to a new holder",
	"transfer to a person through HTTP", "transfer to a group through HTTP", "transfer to the queue through HTTP",
	"transfer to a person through Temporal", "transfer to a group through Temporal", "transfer to the queue through Temporal",
}

// Counts says how often each feature made a difference in a run.
type Counts map[string]int

func (w *workspace) count(feature string, occurred bool) {
	if occurred {
		w.counts[feature]++
	}
}

// countPick notes what went into a pick, and what kept the item from each of the others.
func (w *workspace) countPick(r *rule, it *item, p *person) {
	for _, other := range w.people {
		w.count("kept off by "+w.unfit(r, it, other), true)
	}
	w.count("pull", r.Pull)
	w.count("pick under a condition", len(r.When) > 0)
	w.count("pick of a tagged item", slices.ContainsFunc(r.When, func(all map[string]any) bool {
		return slices.ContainsFunc(w.typeOf(it.ticket).Fields, func(f field) bool { return f.Kind == "tags" && all[f.ID] != nil }) && conditions{all}.hold(it)
	}))
	w.count("pick by due_at", len(r.Order) > 0 && r.Order[0].By == "due_at" && !it.dueAt().IsZero())
	w.count("pick past parked tickets", p.MaxActive > 0 && load(p.holds, func(*item) bool { return true })+it.weight() > p.MaxActive)
}

// countWait notes the calendars that are closed as an item begins to wait.
func (w *workspace) countWait(it *item) {
	closed := func(id string) bool { return !w.calendar(id).open(w.now) }
	w.count("wait under a rule's closed calendar", slices.ContainsFunc(it.rules, func(r *rule) bool { return closed(r.Calendar) }))
	w.count("wait under an SLA's closed calendar", slices.ContainsFunc(it.clocks, func(c *clock) bool { return !c.due.IsZero() && closed(c.Calendar) }))
}

// Counts counts the features in the evidence that was last checked.
func (c *Checker) Counts(e *Evidence) Counts {
	counts := maps.Clone(c.counts)
	for _, ack := range e.Acks {
		if _, done := c.transfers[ack.Mark]; done {
			to := "the queue"
			if ack.Person != "" {
				to = "a person"
			} else if ack.Group != "" {
				to = "a group"
			}
			counts["transfer to "+to+" through "+ack.Door]++
		}
	}
	return counts
}

// Missing lists the features that never occurred.
func (c Counts) Missing() []string {
	return slices.DeleteFunc(slices.Clone(features), func(feature string) bool { return c[feature] > 0 })
}

func (c Counts) String() string {
	parts := make([]string, len(features))
	for i, feature := range features {
		parts[i] = fmt.Sprintf("%s: %d", feature, c[feature])
	}
	return strings.Join(parts, ", ")
}
