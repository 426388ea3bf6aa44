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
	lastQualification, lastAvailability, capFilter, reservedFilter = 5, 8, 9, 11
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
		{"no_members", !slices.Contains(r.Exclude, p.id) && (r.ExcludeFields == nil || !strings.EqualFold(it.author, p.id) && !slices.Contains(it.labels, p.id))},
		{"no_role", r.Role == "" || r.Role == p.role},
		{"no_language", r.Language == "" || language == "" || p.levels[language] >= max(r.MinLevel, 1)},
		{"four_eyes", !earlier},
		{"taken_back", it.takenFrom != p.id && !slices.Contains(it.released, p.id) && !slices.Contains(it.ignored, p.id)},
		{"off_roster", m.atWork(r, p)},
		{"none_ready", !r.RequireReady || p.ready},
		{"none_online", !r.RequireOnline || p.presence == "online"},
		{"at_capacity", m.free(r, it, p, false) >= it.weight},
		{"wrapping_up", m.free(r, it, p, true) >= it.weight},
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

// chain is judge with the last filters, of which the first depends on the others.
func (m *reference) chain(r engine.Rule, it *refItem, p *refPerson, groups []string, ahead []kept) []verdict {
	awaited := m.standIn(r, it)
	waits := awaited != nil && !m.waited(it, "", r.Prefer.Wait) &&
		!slices.Contains(it.asked, m.preferred(r, it)) && (r.Offer == 0 || !slices.Contains(it.asked, awaited.id)) &&
		passesAll(m.judge(r, it, awaited, ownGroups(r, it), nil)[:lastQualification+1])
	return append(m.judge(r, it, p, groups, ahead), verdict{"awaiting_preferred", !waits || awaited == p}, verdict{"awaiting_pull", !r.Pull})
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

// pick returns who gets an item, and those who let their turn pass on the way.
func (m *reference) pick(r engine.Rule, it *refItem, ahead []kept) (chosen *refPerson, passing []*refPerson) {
	left := slices.DeleteFunc(slices.Clone(m.people), func(p *refPerson) bool { return !passesAll(m.chain(r, it, p, ownGroups(r, it), ahead)) })
	if len(left) == 0 {
		return nil, nil
	}
	if from := m.person(it.deputyOf); from != nil && slices.Contains(left, m.person(from.deputy)) {
		return m.person(from.deputy), nil
	}
	if preferred := m.standIn(r, it); slices.Contains(left, preferred) {
		return preferred, nil
	}
	merit := func(p, q *refPerson) (byLevel int) {
		if language := cmp.Or(it.ownLanguage, it.language); r.Pick == "most-skilled" {
			byLevel = q.levels[language] - p.levels[language]
		} else if r.Pick == "round-robin" {
			return 0
		}
		return cmp.Or(byLevel, cmp.Compare(float64(m.load(p.id, &r))/float64(p.quarters), float64(m.load(q.id, &r))/float64(q.quarters)))
	}
	best := slices.MinFunc(left, merit)
	left = slices.DeleteFunc(left, func(p *refPerson) bool { return merit(p, best) != 0 })
	late := map[bool]int{false: 1}
	slices.SortFunc(left, func(p, q *refPerson) int {
		return cmp.Or(p.turn-q.turn, late[p.passed]-late[q.passed], strings.Compare(p.id, q.id))
	})
	largest := slices.MaxFunc(left, func(p, q *refPerson) int { return p.quarters - q.quarters }).quarters
	for i, p := range left {
		if p.ahead -= 24 * p.quarters / largest; p.ahead < 0 {
			p.ahead += 24
			return p, left[:i]
		}
	}
	panic("whoever has the largest share never lets a turn pass")
}

func (m *reference) keep(r engine.Rule, it *refItem, ahead []kept) []kept {
	var best *refPerson
	for _, p := range m.people {
		rule, own := m.caps(r, it, p)
		others := slices.Delete(m.chain(r, it, p, ownGroups(r, it), ahead), capFilter, reservedFilter)
		if it.weight > 1 && passesAll(others) && min(rule, own) >= it.weight && m.free(r, it, p, true) > 0 &&
			(best == nil || m.free(r, it, p, true) > m.free(r, it, best, true)) {
			best = p
		}
	}
	if best == nil {
		return ahead
	}
	_, own := m.room(r, it, best, true)
	return append(ahead, kept{best.id, r.ID, own < it.weight})
}
