package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// serveFallbacks gives fallback agents the items that have waited long enough, in queue order. It returns false if
// an assignment made more work possible for people, who must then be served again.
func (b *Board) serveFallbacks() bool {
	var saving []*agent // agents whose room is kept for a heavy item that does not fit yet
	for _, r := range b.rules {
		for first := true; r.withFallback > 0; first = false {
			next, a := b.nextToFallBack(r, saving, first)
			if next == nil {
				break
			}
			if !a.fits(next.weight) {
				saving = append(saving, a)
				continue
			}
			b.restartAt = len(b.rules)
			if next.weight > 1 { // it may have kept someone's room
				b.restartAt = -1
			}
			_, h, _ := next.heads.Min()
			_, it, _ := h.lane.items.Min()
			b.assignToAgent(it, r, a, engine.Event{Actor: engine.System, How: engine.HowFallback, Rule: r.ID, Reason: b.reason(it), Funnel: b.funnelOf(it)})
			if b.restartAt < len(b.rules) {
				return false
			}
		}
	}
	return true
}

// nextToFallBack returns the cohort with a rule's first item that could go to its fallback agent, and that agent.
// Giving an agent a light item changes no other's reason, so only the first call of a walk has to be exact.
func (b *Board) nextToFallBack(r *rule, saving []*agent, first bool) (next *cohort, to *agent) {
	agentOf := func(f *engine.Fallback) *agent {
		if f != nil {
			if a := b.agents[engine.Fold(f.Agent)]; a.fits(1) && !slices.Contains(saving, a) {
				return a
			}
		}
		return nil
	}
	if !slices.ContainsFunc(b.rules[:r.index+1], func(from *rule) bool { return agentOf(from.Fallback) != nil }) { // it may inherit one
		return nil, nil
	}
	census, earliest := b.censusOf(r, forDecisions, func(c *cohort) bool { return first && agentOf(c.fallback) != nil }), lastKey
	for _, c := range census.cohorts {
		if a := agentOf(c.fallback); a != nil && fallsBack(c.fallback, c.reason) && (a.MaxActive == nil || c.weight <= *a.MaxActive) {
			if key, _, _ := c.heads.Min(); key < earliest {
				next, to, earliest = c, a, key
			}
		}
	}
	return next, to
}

// fallsBack reports whether a fallback takes what waits for this reason. Unless it says so, it leaves an item to
// the preferred person, and gives people some time to pull.
func fallsBack(f *engine.Fallback, reason engine.Reason) bool {
	if len(f.Only) > 0 {
		return slices.Contains(f.Only, reason)
	}
	return reason != engine.ReasonAwaitingPreferred && (reason != engine.ReasonAwaitingPull || f.After > 0)
}

// fallbackDepth returns how many filters of the chain it takes to tell whether a lane's items fall back.
func (l *lane) fallbackDepth() int {
	only := l.fallback.Only
	if slices.ContainsFunc(only, isLate) || len(only) == 0 && (l.awaited != "" || l.rule.Pull && l.fallback.After == 0) {
		return len(chain)
	}
	depth := 1
	for i, f := range chain {
		if slices.Contains(only, f.reason) {
			depth = i + 1
		}
	}
	return depth
}
