package engine

import "slices"

// Repaired returns a stored configuration as today's checks accept it. One that an earlier version
// stored may have a duration outside the limits, which becomes the nearest within them.
func (w Workspace) Repaired() Workspace {
	w.Agents, w.Rules = slices.Clone(w.Agents), slices.Clone(w.Rules)
	clampDurations(w.durations())
	for i := range w.Agents {
		clampDurations(w.Agents[i].durations())
	}
	for i := range w.Rules {
		clampDurations(w.Rules[i].durations())
	}
	return w
}
