package check

import (
	"slices"
	"strings"
	"time"
)

// spell bounds the start of an absence or the like. Allot times one from when it first sees it, which may be
// between two commits: after the last that left it false, and no later than the first that left it true.
type spell struct{ after, by time.Time }

func (s *spell) note(holds, committed bool, now time.Time) {
	switch {
	case !holds && committed:
		*s = spell{after: now}
	case !holds:
		s.by = time.Time{}
	case committed && s.by.IsZero():
		s.by = now
	}
}

func (s spell) mayHaveLasted(d duration, now time.Time) bool {
	return d.Duration > 0 && now.Sub(s.after) >= d.Duration
}

func (s spell) hasLasted(d duration, now time.Time) bool {
	return d.Duration > 0 && !s.by.IsZero() && now.Sub(s.by) >= d.Duration
}

// watch notes who is absent, and which items have an unavailable holder.
func (w *workspace) watch(committed bool) {
	for _, p := range w.people {
		p.absence.note(w.absent(p), committed, w.now)
		for _, it := range p.holds {
			it.unavailable.note(w.holderUnavailable(it, p), committed, w.now)
		}
	}
}

func (w *workspace) holderUnavailable(it *item, p *person) bool {
	r := it.reclaimer()
	if r == nil || r.Reclaim.Unavailable.Duration == 0 || it.rule == "" {
		return false
	}
	assigner := w.rule(it.rule)
	return !r.drawsOn(it, p) && (assigner == nil || !assigner.drawsOn(it, p)) || w.unavailable(r, p) != ""
}

func (it *item) reclaimable() bool { return it.person != nil && !it.exempt() }

// withASay returns the rules that count for a held item.
func (it *item) withASay() []*rule {
	if rules := slices.DeleteFunc(slices.Clone(it.rules), func(r *rule) bool { return r.After.Duration > 0 && r.ID != it.rule }); len(rules) > 0 {
		return rules
	}
	return it.rules
}

// reclaimer returns the rule whose reclaim applies to the item, or nil.
func (it *item) reclaimer() *rule {
	return first(it.withASay(), func(r *rule) bool { return r.Reclaim != nil && it.reclaimable() })
}

func (w *workspace) untouched(r *rule, it *item) bool {
	return it.rule != "" && r.Reclaim.Untouched.Duration > 0 && !w.now.Before(w.calendar(r.Calendar).add(it.touched, r.Reclaim.Untouched.Duration))
}

// checkReclaim judges the taking back of an item by the cause in its note, and bars the holder as that cause does.
func (w *workspace) checkReclaim(it *item, e *Event) bars {
	var due bool
	r, next := it.reclaimer(), bars{deputyOf: it.holder}
	switch {
	case e.SLA != "":
		if due = slices.Contains(it.missed, e.SLA); due {
			rest := it.clock(e.SLA).Within.Duration
			if rest == 0 {
				rest = max(w.now.Sub(it.heldSince), time.Second)
			}
			it.ignore(it.holder, rest)
		}
		w.count("reclaim by an SLA", true)
	case r == nil || r.ID != e.Rule:
		w.found.add(Reclaimed, "event %d takes %v back under %q, which is not the first rule with a say", e.Seq, it.Ref, e.Rule)
		return next
	case strings.Contains(e.Note, "absent"):
		due = w.absent(it.person) && it.person.absence.mayHaveLasted(r.Reclaim.Absent, w.now)
		w.count("reclaim from someone absent", true)
	case strings.Contains(e.Note, "unavailable"):
		due = w.holderUnavailable(it, it.person) && it.unavailable.mayHaveLasted(r.Reclaim.Unavailable, w.now)
		next.takenFrom, next.takenUntil = it.holder, w.now.Add(r.Reclaim.Unavailable.Duration)
	default:
		due = w.untouched(r, it)
		it.ignore(it.holder, r.Reclaim.Untouched.Duration)
	}
	if !due {
		w.found.add(Reclaimed, "event %d takes %v back too soon or without cause: %s", e.Seq, it.Ref, e.Note)
	}
	w.count("reclaim by another rule than gave it", e.Rule != "" && it.rule != "" && e.Rule != it.rule)
	return next
}

// checkKept judges the state that a commit leaves.
func (w *workspace) checkKept(it *item) {
	r := it.reclaimer()
	if len(it.missed) > 0 || r != nil && (w.untouched(r, it) ||
		it.person.absence.hasLasted(r.Reclaim.Absent, w.now) || it.unavailable.hasLasted(r.Reclaim.Unavailable, w.now)) {
		w.found.add(Reclaimed, "after event %d, %v has not been taken back from %s", w.seq, it.Ref, it.holder)
	}
}
