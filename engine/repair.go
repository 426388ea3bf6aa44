package engine

import "slices"

// Repaired returns a stored configuration as today's checks accept it. One that an earlier version
// stored may have a duration outside the limits, which becomes the nearest within them, or an order
// entry for a field that was removed, which is dropped.
func (w Workspace) Repaired() Workspace {
	w.Agents, w.Rules = slices.Clone(w.Agents), slices.Clone(w.Rules)
	clampDurations(w.durations())
	for i := range w.Agents {
		clampDurations(w.Agents[i].durations())
	}
	c := newConfig(w)
	for i := range w.Rules {
		w.Rules[i] = c.withoutLostOrder(w.Rules[i])
		clampDurations(w.Rules[i].durations())
	}
	return w
}

// withoutLostOrder drops the order entries whose field none of the rule's types has.
func (c *config) withoutLostOrder(r Rule) Rule {
	if r.Order = slices.DeleteFunc(slices.Clone(r.Order), func(entry Order) bool { return !c.canSort(r, entry) }); len(r.Order) == 0 {
		r.Order = nil
	}
	return r
}

func (c *config) canSort(r Rule, entry Order) bool {
	return entry.By == ByPriority || slices.ContainsFunc(r.typeIDs(), func(id string) bool {
		t := c.types[Fold(id)]
		return t != nil && t.fields[Fold(entry.By)] != nil
	})
}
