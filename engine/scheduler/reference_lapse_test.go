package scheduler_test

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// passTime does whatever is due, and starts and stops waits.
func (m *reference) passTime() {
	for _, p := range m.people {
		if m.ttl > 0 && m.due(p.seen.Add(m.ttl)) {
			p.presence = "offline"
		}
		if !m.absent(p) {
			p.absentSince = time.Time{}
		} else if p.absentSince.IsZero() {
			p.absentSince = m.now
		}
	}
	for _, it := range m.items {
		if it.open {
			m.lapse(it)
		}
		if it.assignee != "" || it.agent != "" || m.exempt(it) != "" {
			it.waitingSince, it.asked, it.askAgain = time.Time{}, nil, time.Time{}
		} else if it.waitingSince.IsZero() {
			it.waitingSince = m.now
		}
	}
}

func (m *reference) lapse(it *refItem) {
	if r := m.rule(it.rule); it.offered != "" && (r.Offer == 0 || !covers(r, it) || m.exempt(it) != "" ||
		!passesAll(m.judge(r, it, m.person(it.offered), ownGroups(r, it), nil)[:lastAvailability+1])) {
		m.endOffer(it, false)
	}
	if !m.unavailable(it) {
		it.unavailable = time.Time{}
	} else if it.unavailable.IsZero() {
		it.unavailable = m.now
	}
	m.runClocks(it)
	if m.due(it.callUntil) {
		m.takeFromAgent(it)
	}
	if m.due(it.offerUntil) {
		m.endOffer(it, true)
	}
	if m.due(it.askAgain) {
		it.asked, it.askAgain = nil, time.Time{}
	}
	if rests := m.fireClocks(it); len(rests) > 0 && it.assignee != "" && it.rule != "" && m.exempt(it) == "" {
		holder := m.takeBack(it)
		it.ignored, it.rest = append(it.ignored, holder), slices.Min(rests)
	}
	m.reclaim(it)
	if !it.waitingSince.IsZero() && m.waited(it, "", it.rest) && !slices.ContainsFunc(m.rules, func(r engine.Rule) bool {
		return r.After > 0 && covers(r, it) && !m.due(m.after(r.Calendar, it.waitingSince, r.After).Add(time.Second))
	}) {
		it.ignored = nil
	}
	if m.due(it.takenUntil) {
		it.takenFrom, it.takenUntil = "", time.Time{}
	}
}

// withASay returns the rules that count for a held item.
func (m *reference) withASay(it *refItem) []engine.Rule {
	covering := slices.DeleteFunc(slices.Clone(m.rules), func(r engine.Rule) bool { return !covers(r, it) })
	if now := slices.DeleteFunc(slices.Clone(covering), func(r engine.Rule) bool { return r.After > 0 && r.ID != it.rule }); len(now) > 0 {
		return now
	}
	return covering
}

// reclaiming returns a rule without Reclaim if none would take the item back.
func (m *reference) reclaiming(it *refItem) engine.Rule {
	for _, r := range m.withASay(it) {
		if it.assignee != "" && r.Reclaim != nil && m.exempt(it) == "" {
			return r
		}
	}
	return engine.Rule{}
}

func (m *reference) unavailable(it *refItem) bool {
	r, assigning, p := m.reclaiming(it), m.rule(it.rule), m.person(it.assignee)
	if r.Reclaim == nil || r.Reclaim.Unavailable == 0 || it.rule == "" {
		return false
	}
	verdicts := m.judge(r, it, p, ownGroups(r, it), nil)
	broughtIn := (assigning.Groups == nil || slices.Contains(assigning.Groups, it.group)) && m.judge(assigning, it, p, ownGroups(assigning, it), nil)[0].passes
	return !verdicts[0].passes && !broughtIn || !passesAll(verdicts[lastQualification+1:lastAvailability+1])
}

// takeBack returns who had the item.
func (m *reference) takeBack(it *refItem) string {
	holder := it.assignee
	m.give(it, "", "")
	it.deputyOf = holder
	return holder
}

// reclaim acts on the earliest of the rule's times that has passed.
func (m *reference) reclaim(it *refItem) {
	r := m.reclaiming(it)
	if r.Reclaim == nil {
		return
	}
	earliest, first := m.now.Add(1), ""
	consider := func(key string, since time.Time, calendar string, d engine.Duration) {
		if d > 0 && !since.IsZero() && m.after(calendar, since, d).Before(earliest) {
			earliest, first = m.after(calendar, since, d), key
		}
	}
	if consider("absent", m.person(it.assignee).absentSince, "", r.Reclaim.Absent); it.rule != "" {
		consider("unavailable", it.unavailable, "", r.Reclaim.Unavailable)
		consider("untouched", it.touched, r.Calendar, r.Reclaim.Untouched)
	}
	if first == "" {
		return
	}
	if holder := m.takeBack(it); first == "unavailable" {
		it.takenFrom, it.takenUntil = holder, m.now.Add(time.Duration(r.Reclaim.Unavailable))
	} else if first == "untouched" {
		it.ignored, it.rest = append(it.ignored, holder), r.Reclaim.Untouched
	}
}

// startWrapUp returns what completing or closing the item as it stands does to its holder.
func (m *reference) startWrapUp(it *refItem) (start func()) {
	var wrapUps []refWrapUp
	for _, r := range m.rules {
		if r.WrapUp > 0 && covers(r, it) && !it.test && it.assignee != "" {
			wrapUps = append(wrapUps, refWrapUp{rule: r.ID, until: m.now.Add(time.Duration(r.WrapUp)), weight: it.weight})
		}
	}
	if len(wrapUps) == 0 {
		return func() {}
	}
	if slices.SortStableFunc(wrapUps, func(a, b refWrapUp) int { return b.until.Compare(a.until) }); !m.parked(it) {
		wrapUps[0].own = it.weight
	}
	p := m.person(it.assignee)
	return func() { p.wrapUps = append(p.wrapUps, wrapUps...) }
}
