package validate

import (
	"slices"

	"github.com/allot/allot/engine"
)

// Repaired returns a stored configuration as today's checks accept it. One that an earlier version
// stored may have a duration outside the limits, which becomes the nearest within them, or an order
// entry for a field that was removed, which is dropped.
func Repaired(w engine.Workspace) engine.Workspace {
	w.Agents, w.Rules = slices.Clone(w.Agents), slices.Clone(w.Rules)
	clampDurations(workspaceDurations(&w))
	for i := range w.Agents {
		clampDurations(agentDurations(&w.Agents[i]))
	}
	c := NewConfig(w)
	for i := range w.Rules {
		w.Rules[i] = c.withoutLostOrder(w.Rules[i])
		clampDurations(ruleDurations(&w.Rules[i]))
	}
	return w
}

// withoutLostOrder drops the order entries whose field none of the rule's types has.
func (c *Config) withoutLostOrder(r engine.Rule) engine.Rule {
	if r.Order = slices.DeleteFunc(slices.Clone(r.Order), func(entry engine.Order) bool { return !c.canSort(r, entry) }); len(r.Order) == 0 {
		r.Order = nil
	}
	return r
}

func (c *Config) canSort(r engine.Rule, entry engine.Order) bool {
	return entry.By == engine.ByPriority || entry.By == engine.ByDueAt || slices.ContainsFunc(r.TypeIDs(), func(id string) bool {
		t := c.Types[engine.Fold(id)]
		return t != nil && t.Field(entry.By) != nil
	})
}
