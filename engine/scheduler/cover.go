package scheduler

import (
	"slices"
	"strconv"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
	"github.com/allot/allot/engine/validate"
)

// coverKey holds everything that decides which rules and SLAs cover an item, apart from their conditions.
type coverKey struct{ typ, stage, group, status string }

// cover lists the rules that cover an item now or once it has waited, and the SLAs that it matches, in order.
type cover struct {
	rules []*rule
	slas  []*sla
	// parked is set for a ticket in a parked status.
	parked bool
	// conditional is set if any of them has conditions that are still to be tried.
	conditional bool
	// narrowed has what is left once they are tried, by their outcomes, so that items share it.
	narrowed map[string]*cover
	// placed has the open items with its key. The covers that are narrowed from it share this.
	placed *placed
}

// placed lists open items so that a change of the configuration finds those that it affects.
type placed struct {
	unheld itemList
	// held has those with a holder or on offer, by the rule that chose them. That is blank if none did.
	held map[string]*itemList
}

func (p *placed) add(it *item) {
	if it.charge == nil {
		p.unheld.add(it)
		return
	}
	if p.held[it.Rule] == nil {
		p.held[it.Rule] = &itemList{}
	}
	p.held[it.Rule].add(it)
}

// candidates returns what would cover an open item if all conditions held.
func (b *Board) candidates(it *item) *cover {
	key := coverKey{typ: it.ticket.Type, stage: it.stageName(), group: it.ticket.Group, status: it.Status}
	c := b.covers[key]
	if c == nil {
		c = &cover{narrowed: map[string]*cover{}, placed: &placed{held: map[string]*itemList{}}}
		c.parked = key.stage == "" && slices.Contains(b.types[engine.Fold(key.typ)].Parked, key.status)
		for _, r := range b.rules {
			if r.covers(key) {
				c.rules, c.conditional = append(c.rules, r), c.conditional || r.criteria[key.typ] != nil
			}
		}
		for _, s := range b.slas {
			if s.covers(key) {
				c.slas, c.conditional = append(c.slas, s), c.conditional || s.criteria != nil
			}
		}
		b.covers[key] = c
	}
	return c
}

// coverOf returns what covers an open item. That is kept on the item, since one command asks many times.
func (b *Board) coverOf(it *item) *cover {
	if it.cover != nil {
		return it.cover
	}
	if it.cover = b.candidates(it); it.cover.conditional {
		it.cover = it.cover.narrow(it)
	}
	return it.cover
}

// maxNarrowed bounds the covers that are shared, since n conditions can have 2^n outcomes.
const maxNarrowed = 256

func (c *cover) narrow(it *item) *cover {
	outcomes := make([]byte, 0, 64)
	note := func(holds bool) bool {
		outcomes = strconv.AppendBool(outcomes, holds)
		return holds
	}
	rules := filtered(c.rules, func(r *rule) bool { return note(r.criteria[it.ticket.Type].hold(it)) })
	slas := filtered(c.slas, func(s *sla) bool { return note(s.criteria.hold(it)) })
	left := c.narrowed[string(outcomes)]
	if left == nil {
		if left = (&cover{rules: rules, slas: slas, parked: c.parked, placed: c.placed}); len(c.narrowed) < maxNarrowed {
			c.narrowed[string(outcomes)] = left
		}
	}
	return left
}

func filtered[T any](all []T, keep func(T) bool) (kept []T) {
	for _, entry := range all {
		if keep(entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (b *Board) covering(it *item) []*rule { return b.coverOf(it).rules }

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

// waited reports whether a waiting item has waited this long, by the open time of a calendar or with nil by the wall clock.
func (b *Board) waited(it *item, hours *roster.Hours, d engine.Duration) bool {
	return d == 0 || it.WaitingSince.addOpen(hours, d) <= b.now
}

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
		if !b.waited(it, r.hours, r.After) {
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
