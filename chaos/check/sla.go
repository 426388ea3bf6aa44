package check

import (
	"slices"
	"time"
)

type sla struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Stage    string   `json:"stage"`
	Statuses []string `json:"statuses"`
	criteria
	Within   duration `json:"within"`
	Due      string   `json:"due"`
	Calendar string   `json:"calendar"`
	Warn     duration `json:"warn"`
	Notify   []string `json:"notify"`
	Reclaim  bool     `json:"reclaim"`
}

// clock times one life of an item under one SLA.
type clock struct {
	*sla
	// since is when it last started, and used what it had counted by then. since and due are zero while it is paused.
	since, due time.Time
	used       time.Duration
	warned     bool
	breached   time.Time // when its time was up
}

// fieldDue knows timestamps, and not dates.
func (s *sla) fieldDue(it *item) time.Time {
	text, _ := it.field(s.Due).(string)
	due, _ := time.Parse(time.RFC3339Nano, text) // A blank gives the zero time.
	return due
}

func (s *sla) times(it *item) bool {
	stage, _ := it.stage()
	return s.Type == it.ticket.Type && s.Stage == stage && (len(s.Statuses) == 0 || slices.Contains(s.Statuses, it.ticket.Status)) &&
		s.hold(it) && (s.Due == "" || !s.fieldDue(it).IsZero())
}

func (it *item) clock(sla string) *clock {
	return first(it.clocks, func(c *clock) bool { return c.ID == sla })
}

// updateClocks starts and pauses an item's clocks by what it matches now.
func (w *workspace) updateClocks(it *item) {
	start, before := w.now, it.clocks
	if !it.reviewed {
		start, it.reviewed = it.created, true
	}
	if it.clocks = nil; !it.open || it.ticket.Test {
		return
	}
	for _, s := range w.SLAs {
		c, hours := first(before, func(c *clock) bool { return c.ID == s.ID }), w.calendar(s.Calendar)
		if c == nil {
			c = new(clock)
		}
		if c.sla, it.clocks = s, append(it.clocks, c); !s.times(it) {
			if !c.since.IsZero() {
				c.used, c.since, c.due = c.used+hours.between(c.since, w.now), time.Time{}, time.Time{}
			}
			continue
		}
		if c.since.IsZero() {
			c.since = start
			w.count("SLA resumed", c.used > 0 && c.breached.IsZero() && s.Due == "")
		}
		switch {
		case s.Due != "":
			c.due = s.fieldDue(it)
		case !c.breached.IsZero():
			c.due = c.breached
		default:
			c.due = hours.add(c.since, s.Within.Duration-c.used)
		}
	}
}

// dueAt returns the earliest time of the item's running clocks, or zero.
func (it *item) dueAt() (due time.Time) {
	for _, c := range it.clocks {
		if !c.due.IsZero() && (due.IsZero() || c.due.Before(due)) {
			due = c.due
		}
	}
	return due
}

// owes returns the kind of event that the clock calls for by a time, or "".
func (w *workspace) owes(c *clock, by time.Time) string {
	switch {
	case c == nil || c.due.IsZero() || !c.breached.IsZero():
		return ""
	case !by.Before(c.due):
		return "sla_breached"
	case c.Warn.Duration > 0 && !c.warned && !w.calendar(c.Calendar).add(by, c.Warn.Duration).Before(c.due):
		return "sla_warning"
	}
	return ""
}

// checkAlarm judges a warning or a breach.
func (w *workspace) checkAlarm(it *item, e *Event) {
	c, breach := it.clock(e.SLA), e.Kind == "sla_breached"
	switch {
	case c != nil && (!c.breached.IsZero() || c.warned && !breach):
		w.found.add(Timed, "event %d is an %s of %v under %s, which has had that already", e.Seq, e.Kind, it.Ref, e.SLA)
		return
	case w.owes(c, w.now) != e.Kind:
		w.found.add(Timed, "event %d is an %s of %v under %s, which is not due", e.Seq, e.Kind, it.Ref, e.SLA)
		return
	case !e.DueAt.Equal(c.due):
		w.found.add(Timed, "event %d says that %v is due under %s at %v, and not at %v", e.Seq, it.Ref, e.SLA, e.DueAt, c.due)
	}
	if c.warned = true; breach {
		c.breached = c.due
	}
	if breach && c.Reclaim && it.reclaimable() && it.rule != "" {
		it.missed = append(it.missed, c.ID)
	}
	for _, id := range c.Notify {
		w.oweMail(it, id, c.ID, false)
	}
	if !slices.Contains(c.Notify, it.holder) {
		w.oweMail(it, it.holder, c.ID, true)
	}
	w.count("SLA warning", !breach)
	w.count("SLA breach", breach)
	w.count("SLA due by a field", c.Due != "")
}

// checkClocks judges the state that a commit leaves.
func (w *workspace) checkClocks(it *item) {
	for _, c := range it.clocks {
		if kind := w.owes(c, w.now); kind != "" {
			w.found.add(Timed, "after event %d, %v lacks its %s under %s, which is due at %v", w.seq, it.Ref, kind, c.ID, c.due)
		}
	}
}

// checkLastBreaches finds the times that were up after the last commit, and before the traffic ended.
func (w *workspace) checkLastBreaches(e *Evidence, found *Violations) {
	for _, it := range w.open {
		for _, c := range it.clocks {
			if c.due.After(w.now) && w.owes(c, e.Quiet) == "sla_breached" {
				found.pend(Timed, "%v has not breached %s, which was due at %v", it.Ref, c.ID, c.due)
			}
		}
	}
}
