package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// coverKey holds everything that decides which rules cover an item, apart from how long it has waited.
type coverKey struct{ typ, stage, group, status string }

// covering returns the rules that cover an open item now or once it has waited, in order.
func (b *Board) covering(it *item) []*rule {
	key := coverKey{typ: it.ticket.Type, stage: it.stageName(), group: it.ticket.Group, status: it.Status}
	if key == b.lastCovered {
		return b.lastCovering
	}
	rules, known := b.covers[key]
	if !known {
		for _, r := range b.rules {
			if r.covers(key) {
				rules = append(rules, r)
			}
		}
		b.covers[key] = rules
	}
	b.lastCovered, b.lastCovering = key, rules
	return rules
}

func (r *rule) covers(key coverKey) bool {
	_, hasStatus := validate.Spelling(key.status, r.Statuses) // its types may spell one status differently
	return engine.Fold(r.Stage) == key.stage && slices.Contains(r.TypeIDs(), key.typ) &&
		(len(r.Groups) == 0 || slices.Contains(r.Groups, key.group)) &&
		(r.Stage != "" || hasStatus)
}

// exempt returns why an item without a holder is not assigned automatically, or "" if it waits.
func (b *Board) exempt(it *item) engine.Reason {
	switch {
	case !it.Open:
		return engine.ReasonDone
	case it.ticket.Test:
		return engine.ReasonTest
	case it.ticket.Locked:
		return engine.ReasonLocked
	case !it.isStage() && it.Group == "":
		return engine.ReasonNoGroup
	case len(b.covering(it)) == 0:
		return engine.ReasonNoRule
	}
	return ""
}

// waited reports whether a waiting item has waited this long.
func (b *Board) waited(it *item, d engine.Duration) bool { return it.WaitingSince.add(d) <= b.now }

// escalation says what happens to a waiting item while nobody can take it.
type escalation struct {
	last     *rule // the last rule that covers it now; nil if none does yet
	notifier *rule // the rule whose notify applies
	fallback *engine.Fallback
}

// escalation takes its settings from the last rule that covers the item now. If that rule has an after, it
// inherits the notify and the fallback of the rule before it unless it sets its own.
func (b *Board) escalation(it *item) (e escalation) {
	for _, r := range b.covering(it) {
		if !b.waited(it, r.After) {
			continue
		}
		if r.After == 0 {
			e = escalation{}
		}
		e.last = r
		if len(r.Notify) > 0 {
			e.notifier = r
		}
		if r.Fallback != nil {
			e.fallback = r.Fallback
		}
	}
	return e
}

// assigningRule returns the rule that assigned or offered the item, while it still covers it.
func (b *Board) assigningRule(it *item) *rule {
	if it.Rule == "" || b.exempt(it) != "" {
		return nil
	}
	if r := b.ruleOf[engine.Fold(it.Rule)]; slices.Contains(b.covering(it), r) {
		return r
	}
	return nil
}
