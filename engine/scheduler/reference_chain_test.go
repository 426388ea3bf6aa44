package scheduler_test

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

type kept struct {
	person, rule string
	personal     bool
}

type verdict struct {
	reason engine.Reason
	passes bool
}

// The positions in what judge returns.
const (
	lastQualification, lastAvailability, capFilter = 5, 8, 9
)

// judge runs the chain for one person, taking members from the given groups.
func (m *reference) judge(r engine.Rule, it *refItem, p *refPerson, groups []string, ahead []kept) []verdict {
	language := cmp.Or(it.ownLanguage, it.language)
	earlier := false
	for stage, holders := range it.holders {
		name, key, _ := strings.Cut(stage, ":")
		_, own, _ := strings.Cut(it.stage, ":")
		earlier = earlier || slices.Contains(r.NotHolderOf, name) && (key == own || key == "" || own == "") && slices.Contains(holders, p.id)
	}
	paced := r.Pace != nil && len(slices.DeleteFunc(slices.Clone(p.given[r.ID]), func(t time.Time) bool {
		return m.due(t.Add(time.Duration(r.Pace.Per)))
	})) >= r.Pace.Count
	return []verdict{
		{"no_members", p.active && (groups == nil || slices.ContainsFunc(groups, func(g string) bool { return slices.Contains(p.groups, g) }))},
		{"no_members", !slices.Contains(r.Exclude, p.id)},
		{"no_role", r.Role == "" || r.Role == p.role},
		{"no_language", r.Language == "" || language == "" || p.levels[language] >= max(r.MinLevel, 1)},
		{"four_eyes", !earlier},
		{"taken_back", it.takenFrom != p.id},
		{"off_roster", m.atWork(r, p)},
		{"none_ready", !r.RequireReady || p.ready},
		{"none_online", !r.RequireOnline || p.presence == "online"},
		{"at_capacity", m.room(r, p) >= it.weight},
		{"reserved", !slices.ContainsFunc(ahead, func(k kept) bool { return k.person == p.id && (k.rule == r.ID || k.personal) })},
		{"paced", !paced},
		{"declined", r.Offer == 0 || !slices.Contains(it.asked, p.id)},
	}
}

func passesAll(verdicts []verdict) bool {
	return !slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.passes })
}

func ownGroups(r engine.Rule, it *refItem) []string {
	if r.FromGroups != nil || r.Groups == nil {
		return r.FromGroups
	}
	return []string{it.group}
}

// chain is judge with the last filter, which depends on the others.
func (m *reference) chain(r engine.Rule, it *refItem, p *refPerson, groups []string, ahead []kept) []verdict {
	awaited := m.person(m.preferred(r, it))
	waits := awaited != nil && !m.waited(it, r.Prefer.Wait) && !slices.Contains(it.asked, awaited.id) &&
		passesAll(m.judge(r, it, awaited, ownGroups(r, it), nil)[:lastQualification+1])
	return append(m.judge(r, it, p, groups, ahead), verdict{"awaiting_preferred", !waits || awaited == p})
}

// firstToEmpty returns the reason of the first filter that leaves nobody.
func (m *reference) firstToEmpty(r engine.Rule, it *refItem, groups []string, ahead []kept) engine.Reason {
	furthest, reason := -1, engine.Reason("no_members")
	for _, p := range m.people {
		verdicts := m.chain(r, it, p, groups, ahead)
		failed := slices.IndexFunc(verdicts, func(v verdict) bool { return !v.passes })
		if failed < 0 {
			return "group_unavailable"
		} else if failed > furthest {
			furthest, reason = failed, verdicts[failed].reason
		}
	}
	return reason
}

func (m *reference) pick(r engine.Rule, it *refItem, ahead []kept) *refPerson {
	left := slices.DeleteFunc(slices.Clone(m.people), func(p *refPerson) bool { return !passesAll(m.chain(r, it, p, ownGroups(r, it), ahead)) })
	if len(left) == 0 {
		return nil
	}
	if preferred := m.person(m.preferred(r, it)); slices.Contains(left, preferred) {
		return preferred
	}
	return slices.MinFunc(left, func(p, q *refPerson) int {
		var byLevel, byLoad int
		if language := cmp.Or(it.ownLanguage, it.language); r.Pick == "most-skilled" {
			byLevel = q.levels[language] - p.levels[language]
		}
		if r.Pick != "round-robin" {
			byLoad = m.load(p.id, &r) - m.load(q.id, &r)
		}
		return cmp.Or(byLevel, byLoad, p.turn-q.turn, strings.Compare(p.id, q.id))
	})
}

func (m *reference) keep(r engine.Rule, it *refItem, ahead []kept) []kept {
	var best *refPerson
	for _, p := range m.people {
		rule, own := m.caps(r, p)
		others := slices.Delete(m.chain(r, it, p, ownGroups(r, it), ahead), capFilter, capFilter+1)
		if it.weight > 1 && passesAll(others) && min(rule, own) >= it.weight && m.room(r, p) > 0 && (best == nil || m.room(r, p) > m.room(r, best)) {
			best = p
		}
	}
	if best == nil {
		return ahead
	}
	return append(ahead, kept{best.id, r.ID, best.limit > 0 && best.limit-m.load(best.id, nil) < it.weight})
}
