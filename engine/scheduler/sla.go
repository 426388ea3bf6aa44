package scheduler

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

// sla is an SLA, made ready.
type sla struct {
	engine.SLA
	criteria *criteria
	hours    *roster.Hours
}

// SLAState is an item's clock under one SLA. When its time is up is not stored, so that it follows an edit of
// the SLA or its calendar.
type SLAState struct {
	SLA string `json:"sla"`
	// Since is when the clock last started, or 0 while it is paused. Used is what it had counted by then.
	Since    Instant         `json:"since,omitzero"`
	Used     engine.Duration `json:"used,omitzero"`
	Warned   bool            `json:"warned,omitzero"`
	Breached Instant         `json:"breached,omitzero"` // when its time was up
}

func (s *sla) covers(key coverKey) bool {
	return s.Type == key.typ && engine.Fold(s.Stage) == key.stage && (len(s.Statuses) == 0 || slices.Contains(s.Statuses, key.status))
}

// timesLike reports whether two versions of an SLA differ at most in what they do once a time is up.
func (s *sla) timesLike(other *sla) bool {
	same := other.SLA
	same.Notify, same.Reclaim = s.Notify, s.Reclaim
	return reflect.DeepEqual(s.SLA, same)
}

// updateClocks starts and pauses an open item's clocks by what it matches now.
func (b *Board) updateClocks(it *item) {
	start, matching := b.now, b.coverOf(it).slas
	if it.arriving {
		start, it.arriving = it.CreatedAt, false
	}
	if len(matching)+len(it.Clocks) == 0 {
		return
	}
	runs := func(s *sla) bool {
		return !it.ticket.Test && slices.Contains(matching, s) && (s.Due == "" || b.fieldDue(s, it) != never)
	}
	var clocks []SLAState
	for _, c := range it.Clocks {
		switch s := b.slaOf[c.SLA]; {
		case s == nil || it.ticket.Test:
			continue
		case runs(s):
			c.Since = cmp.Or(c.Since, start)
		case c.Since != 0 && c.Breached == 0 && s.Due == "":
			c.Since, c.Used = 0, c.Used+engine.Duration(s.hours.Between(c.Since.Time(), b.now.Time()))
		default:
			c.Since = 0
		}
		clocks = append(clocks, c)
	}
	for _, s := range matching {
		if !slices.ContainsFunc(clocks, func(c SLAState) bool { return c.SLA == s.ID }) && runs(s) {
			clocks = append(clocks, SLAState{SLA: s.ID, Since: start})
		}
	}
	if !slices.Equal(clocks, it.Clocks) {
		it.Clocks = clocks
		b.save(it)
	}
}

// fieldDue returns the time that an SLA's due field gives an item, or never if it is blank.
func (b *Board) fieldDue(s *sla, it *item) Instant {
	switch _, value := b.value(it, s.Due); value := value.(type) {
	case string:
		return deadlineAt(s.hours.EndOf(value))
	case int64:
		return deadlineAt(time.UnixMicro(value).Add(time.Nanosecond)) // the zero time is a time too
	}
	return never
}

// dueOf returns when the time of a running clock is or was up.
func (b *Board) dueOf(c SLAState, it *item) Instant {
	switch s := b.slaOf[c.SLA]; {
	case c.Since == 0 || s == nil || !it.Open:
		return never
	case s.Due != "":
		return b.fieldDue(s, it)
	case c.Breached != 0:
		return c.Breached
	default:
		return c.Since.addOpen(s.hours, s.Within-c.Used)
	}
}

// warningOf returns when a running clock comes within its SLA's warn of the time being up.
func (b *Board) warningOf(c SLAState, it *item) Instant {
	switch s := b.slaOf[c.SLA]; {
	case c.Since == 0 || s == nil || s.Warn == 0:
		return never
	case s.Due != "":
		return b.fieldDue(s, it).addOpen(s.hours, -s.Warn)
	default:
		return c.Since.addOpen(s.hours, s.Within-s.Warn-c.Used)
	}
}

// nextOf returns when a clock next logs its warning or its breach.
func (b *Board) nextOf(c SLAState, it *item) Instant {
	switch {
	case c.Breached != 0:
		return never
	case c.Warned:
		return b.dueOf(c, it)
	}
	return min(b.warningOf(c, it), b.dueOf(c, it))
}

// dueAt returns the earliest time of an item's running clocks.
func (b *Board) dueAt(it *item) Instant {
	due := never
	for _, c := range it.Clocks {
		due = min(due, b.dueOf(c, it))
	}
	return due
}

func slaDue(b *Board, it *item) Instant {
	next := never
	for _, c := range it.Clocks {
		next = min(next, b.nextOf(c, it))
	}
	return next
}

// fireSLAs warns of and breaches what is due. A warning whose breach is due as well is left out.
func fireSLAs(b *Board, it *item) {
	var reclaims *sla // of those that take the item back, the one with the shortest rest
	rest := func(s *sla) engine.Duration {
		// An SLA with a due field has no length of its own, so the item rests as long as it was held.
		return cmp.Or(s.Within, engine.Duration(max(b.now.Time().Sub(it.HeldSince.Time()), time.Second)))
	}
	for i := range it.Clocks {
		c := &it.Clocks[i]
		if b.nextOf(*c, it) > b.now {
			continue
		}
		s, due, kind := b.slaOf[c.SLA], b.dueOf(*c, it), engine.EventSLAWarning
		if due > b.now {
			c.Warned = true
		} else if c.Breached, kind = due, engine.EventSLABreached; s.Reclaim && (reclaims == nil || rest(s) < rest(reclaims)) {
			reclaims = s
		}
		b.emit(it, engine.Event{Kind: kind, Actor: engine.System, SLA: s.ID, DueAt: due.Time(), Assignee: it.Assignee, Agent: it.Agent})
		for _, id := range s.Notify {
			b.mailIfReachable(it, id, Mail{About: kind, SLA: s.ID, DueAt: due})
		}
		if !slices.Contains(s.Notify, it.Assignee) {
			b.mailIfReachable(it, it.Assignee, Mail{About: kind, SLA: s.ID, DueAt: due})
		}
	}
	if reclaims != nil && it.Assignee != "" && it.Rule != "" && b.exempt(it) == "" {
		b.passRound(it, engine.Event{SLA: reclaims.ID, Note: "it missed SLA " + reclaims.ID}, rest(reclaims))
	}
}

// slaIDs returns the SLAs that an item has missed, or those that it has not.
func (s *State) slaIDs(breached bool) (ids []string) {
	for _, c := range s.Clocks {
		if breached == (c.Breached != 0) {
			ids = append(ids, c.SLA)
		}
	}
	return ids
}

// explainClocks says where an item stands under each SLA that has timed it.
func (b *Board) explainClocks(it *item) (clocks []engine.SLAClock) {
	for _, c := range it.Clocks {
		s, due := b.slaOf[c.SLA], b.dueOf(c, it)
		clock := engine.SLAClock{SLA: c.SLA, Running: it.Open && c.Since != 0, DueAt: due.Time(), Warned: c.Warned && (due == never || b.warningOf(c, it) <= b.now),
			Breached: c.Breached != 0}
		switch {
		case clock.Breached && due == never:
			clock.DueAt = c.Breached.Time()
		case due != never:
			clock.Left = engine.Duration(s.hours.Between(b.now.Time(), due.Time()).Truncate(time.Second))
		case s != nil && it.Open:
			clock.Left = engine.Duration(time.Duration(max(s.Within-c.Used, 0)).Truncate(time.Second))
		}
		clocks = append(clocks, clock)
	}
	return clocks
}
