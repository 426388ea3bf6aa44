package scheduler_test

import (
	"cmp"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// refCalendar is open from one minute of every hour to another, but not on its holiday.
type refCalendar struct {
	from, to int
	holiday  string
	// reached remembers the answers of after, which are slow to find.
	reached map[[2]int64]time.Time
}

func (c *refCalendar) inHours(t time.Time) bool { return c.from <= t.Minute() && t.Minute() < c.to }

func (c *refCalendar) isOpen(t time.Time) bool {
	return c.inHours(t) && t.Format(time.DateOnly) != c.holiday
}

// after counts off a length of time minute by minute, backwards if it is negative. With the name of the calendar it
// counts only open time.
func (m *reference) after(calendar string, from time.Time, length engine.Duration) time.Time {
	left, key := time.Duration(length), [2]int64{from.Unix(), int64(length)}
	if calendar == "" {
		return from.Add(left)
	} else if known, ok := m.office.reached[key]; ok {
		return known
	}
	for left != 0 {
		minute, step := from.Truncate(time.Minute), min(left, from.Truncate(time.Minute).Add(time.Minute).Sub(from))
		if left < 0 {
			minute = from.Add(-1).Truncate(time.Minute)
			step = max(left, minute.Sub(from))
		}
		if from = from.Add(step); m.office.isOpen(minute) {
			left -= step
		}
	}
	m.office.reached[key] = from
	return from
}

func (m *reference) openTime(calendar string, from, to time.Time) (open time.Duration) {
	for ; from.Before(to); from = from.Truncate(time.Minute).Add(time.Minute) {
		if calendar == "" || m.office.isOpen(from) {
			open += min(to.Sub(from), from.Truncate(time.Minute).Add(time.Minute).Sub(from))
		}
	}
	return open
}

type refClock struct {
	since, breached time.Time
	used            time.Duration
	warned          bool
}

func timed(s engine.SLA, it *refItem) bool {
	return s.Stage == it.stageName() && (s.Statuses == nil || slices.Contains(s.Statuses, it.status)) &&
		meets(s.When, s.Unless, it) && (s.Due == "" || !it.deadline.IsZero())
}

// times returns when a running clock warns, and when its time is up.
func (m *reference) times(s engine.SLA, c *refClock, it *refItem) (warn, due time.Time) {
	if s.Due != "" {
		return m.after(s.Calendar, it.deadline, -s.Warn), it.deadline
	} else if !c.breached.IsZero() {
		return c.breached, c.breached
	}
	left := s.Within - engine.Duration(c.used)
	return m.after(s.Calendar, c.since, left-s.Warn), m.after(s.Calendar, c.since, left)
}

// runClocks starts and pauses an item's clocks.
func (m *reference) runClocks(it *refItem) {
	start := m.now
	if it.arriving {
		start, it.arriving = it.created, false
	}
	if it.test || it.clocks == nil {
		it.clocks = map[string]*refClock{}
	}
	for _, s := range m.slas {
		switch c := it.clocks[s.ID]; {
		case it.test:
		case timed(s, it) && c == nil:
			it.clocks[s.ID] = &refClock{since: start}
		case timed(s, it) && c.since.IsZero():
			c.since = start
		case !timed(s, it) && c != nil && !c.since.IsZero():
			if c.breached.IsZero() && s.Due == "" {
				c.used += m.openTime(s.Calendar, c.since, m.now)
			}
			c.since = time.Time{}
		}
	}
}

// fireClocks warns and breaches. For each breach that takes the item back, it returns how long that is to rest.
func (m *reference) fireClocks(it *refItem) (rests []engine.Duration) {
	for _, s := range m.slas {
		c := it.clocks[s.ID]
		if c == nil || c.since.IsZero() || !c.breached.IsZero() {
			continue
		}
		if warn, due := m.times(s, c, it); m.due(due) {
			c.breached, m.alarms = due, append(m.alarms, it.name()+" sla_breached "+s.ID)
			if s.Reclaim {
				rests = append(rests, cmp.Or(s.Within, engine.Duration(max(m.now.Sub(it.heldSince), time.Second))))
			}
		} else if s.Warn > 0 && !c.warned && m.due(warn) {
			c.warned, m.alarms = true, append(m.alarms, it.name()+" sla_warning "+s.ID)
		}
	}
	return rests
}

func (m *reference) dueAt(it *refItem) (soonest time.Time) {
	for _, s := range m.slas {
		if c := it.clocks[s.ID]; it.open && c != nil && !c.since.IsZero() {
			if _, due := m.times(s, c, it); soonest.IsZero() || due.Before(soonest) {
				soonest = due
			}
		}
	}
	return soonest
}

func (it *refItem) breached() (ids []string) {
	for id, c := range it.clocks {
		if !c.breached.IsZero() {
			ids = append(ids, id)
		}
	}
	return ids
}
