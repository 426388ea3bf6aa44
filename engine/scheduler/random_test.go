package scheduler_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

var (
	groups    = []string{"east", "west"}
	languages = []string{"english", "hindi"}
	stages    = []string{"draft", "draft:a", "review", "review:a", "review:b"}
)

// dice makes random parts of a workspace. options is the chance of each routing option, and heavy
// that of a ticket's having a weight.
type dice struct {
	*rand.Rand
	options, heavy float64
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

func oneOf[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func someOf[T any](d dice, values []T) []T {
	if d.chance(0.5) {
		return values
	}
	return []T{oneOf(d, values...)}
}

func maybe[T any](d dice, p float64, value T) (none T) {
	if d.chance(p) {
		return value
	}
	return none
}

func (d dice) minutes() engine.Duration {
	return engine.Duration(time.Duration(1+d.IntN(12)) * time.Minute)
}

func (d dice) reasons() []engine.Reason {
	if d.chance(0.3) {
		return []engine.Reason{"at_capacity", "none_online"}
	}
	early := engine.WaitingReasons[:1+d.IntN(len(engine.WaitingReasons))]
	return slices.Compact([]engine.Reason{oneOf(d, early...), oneOf(d, early...)})
}

func (d dice) rule(id string, people []*refPerson) engine.Rule {
	r := engine.Rule{
		ID: id, Type: "job", Groups: someOf(d, groups), Statuses: someOf(d, []string{"new", "open"}),
		Exclude: maybe(d, 0.2, []string{oneOf(d, people...).id}), Role: maybe(d, 0.15, "senior"), Language: maybe(d, 0.4, "language"),
		Roster: maybe(d, 0.25, oneOf(d, engine.RosterOnShift, engine.RosterPresent)), RequireReady: d.chance(0.2), RequireOnline: d.chance(0.4),
		MaxActive: maybe(d, 0.85, new(1+d.IntN(4))), Pick: oneOf(d, engine.LeastLoaded, engine.RoundRobin), Notify: maybe(d, 0.4, []string{people[0].id}),
		Fallback: maybe(d, 0.3, &engine.Fallback{
			Agent: "backup", After: maybe(d, 0.6, d.minutes()), Only: maybe(d, 2*d.options, d.reasons()),
		}),
		After: maybe(d, d.options, d.minutes()), FromGroups: maybe(d, d.options, someOf(d, groups)), Agent: maybe(d, d.options/2, "first"),
		NotHolderOf: maybe(d, d.options, []string{"draft"}), Offer: maybe(d, d.options, d.minutes()),
		Pace: maybe(d, d.options, &engine.Pace{Count: 1 + d.IntN(2), Per: 3 * engine.Duration(time.Minute)}),
		Reclaim: maybe(d, d.options, oneOf(d,
			&engine.Reclaim{Unavailable: d.minutes()}, &engine.Reclaim{Untouched: d.minutes(), Absent: d.minutes()},
			&engine.Reclaim{Unavailable: d.minutes(), Untouched: 3 * d.minutes(), Absent: maybe(d, 0.5, d.minutes())})),
		Calendar: maybe(d, d.options, "office"), WrapUp: maybe(d, d.options, d.minutes()), NotifyHolder: d.chance(d.options),
		ExcludeFields: maybe(d, d.options, []string{"author", "labels"}),
		Prefer:        maybe(d, d.options, &engine.Prefer{Same: "customer", Wait: maybe(d, 0.8, d.minutes())}),
	}
	r.Pull = r.Offer == 0 && d.chance(d.options/2)
	if r.When, r.Unless = d.conditions(d.options); d.chance(0.4) {
		r.When, r.Unless = d.conditions(d.options, "status", "instance")
		r.Stage, r.Statuses, r.Groups = oneOf(d, "draft", "review"), nil, maybe(d, 0.4, r.Groups)
		if r.Prefer != nil && r.NotHolderOf == nil && d.chance(0.5) {
			r.Prefer.Same = "stage"
		}
	}
	if r.Language != "" && d.chance(d.options) {
		r.MinLevel, r.Pick = d.IntN(4), oneOf(d, r.Pick, engine.MostSkilled)
	}
	if r.Notify != nil {
		r.NotifyAfter = maybe(d, 0.3, d.minutes())
	}
	for _, by := range oneOf(d, nil, []string{"priority"}, []string{"amount", "priority"}, []string{"priority", "amount"}, []string{"due_at", "priority"}) {
		entry := engine.Order{By: by, Direction: oneOf(d, "", engine.Ascending)}
		if by == "priority" && d.chance(d.options) {
			entry.Direction, entry.Worth = "", d.minutes()
		}
		r.Order = append(r.Order, entry)
	}
	return r
}

// person changes some of a person at random, and returns the patch that does the same.
func (d dice) person(m *reference, p *refPerson, share float64) engine.Person {
	now := m.now
	patch := engine.Person{ID: p.id, Email: engine.Set(p.id + "@example.com")}
	if d.chance(share) {
		p.groups, p.role, p.active = someOf(d, groups), oneOf(d, "senior", "junior"), d.chance(0.9)
		patch.Groups, patch.Roles, patch.Active = engine.Set(p.groups), engine.Set([]string{p.role}), engine.Set(p.active)
	}
	if d.chance(share) {
		p.levels = map[string]int{}
		for _, language := range someOf(d, languages) {
			p.levels[language] = 1 + d.IntN(4)
		}
		patch.Skills = engine.Set(map[string][]string{"language": slices.Sorted(maps.Keys(p.levels))})
		patch.Levels = engine.Set(map[string]map[string]int{"language": p.levels})
	}
	if d.chance(share) {
		p.limit, patch.MaxActive = maybe(d, 0.4, 1+d.IntN(5)), engine.Null[int]()
		if p.limit > 0 {
			patch.MaxActive = engine.Set(p.limit)
		}
	}
	if d.chance(share * 3) {
		p.presence, p.ready, p.seen = oneOf(d, engine.Online, engine.Online, engine.Online, engine.Away), d.chance(0.8), now
		patch.Presence, patch.Ready = engine.Set(p.presence), engine.Set(p.ready)
	}
	if d.chance(share) {
		p.from = (now.Hour() + 21 + d.IntN(5)) % 24
		p.to = (p.from + 1 + d.IntN(12)) % 24
		patch.Shifts = engine.Set([]engine.Shift{{Days: engine.Weekdays, From: fmt.Sprintf("%d:00", p.from), To: fmt.Sprintf("%d:00", p.to)}})
	}
	if d.chance(share) {
		date := now.AddDate(0, 0, -d.IntN(2)).Format(time.DateOnly)
		p.marks[date] = oneOf(d, engine.Present, engine.Present, engine.Present, engine.Absent)
		patch.Attendance = engine.Set(map[string]engine.Mark{date: p.marks[date]})
	}
	d.deskKeys(m, p, &patch, share*d.options)
	return patch
}

// ticket changes some of a ticket at random, and returns the patch that does the same.
func (d dice) ticket(t *refTicket, now time.Time, share float64) engine.Ticket {
	patch, fields := engine.Ticket{ID: t.id, Type: engine.Set("job")}, engine.Fields{}
	if d.chance(share) {
		t.group = maybe(d, 0.95-d.options/2, oneOf(d, groups...))
		patch.Group = engine.Set(t.group)
	}
	if d.chance(share) {
		t.priority, t.amount = d.IntN(5), d.IntN(7)-2
		patch.Priority, fields["amount"] = engine.Set(engine.Priorities[t.priority]), nil
		if t.amount != 0 {
			fields["amount"] = t.amount
		}
	}
	if d.chance(share) {
		t.language, t.customer = maybe(d, 0.8, oneOf(d, languages...)), maybe(d, 0.8, oneOf(d, "acme", "globex", "initech"))
		fields["language"], fields["customer"] = t.language, t.customer
	}
	if d.chance(share) {
		t.locked, t.test, t.weight = d.chance(0.05), d.chance(0.05), 1+maybe(d, d.heavy, d.IntN(4))
		patch.Locked, patch.Test, patch.Weight = engine.Set(t.locked), engine.Set(t.test), engine.Set(t.weight)
	}
	if d.chance(share) {
		t.title, t.author = oneOf(d, "", "Help", "A Refund"), oneOf(d, "", "outsider", "P0", "p1", "p6")
		t.labels = oneOf(d, nil, []string{"Spam"}, []string{"bug", "p2", "Spam"}, []string{"bug"})
		patch.Title, fields["author"], fields["labels"] = engine.Set(t.title), t.author, append([]string{}, t.labels...)
	}
	if d.chance(share) {
		t.deadline, fields["deadline"] = time.Time{}, nil
		if d.chance(0.8) {
			t.deadline = now.Add(time.Duration(4*d.minutes()) - 6*time.Minute)
			fields["deadline"] = t.deadline
		}
	}
	patch.Fields = engine.Set(fields)
	return patch
}

func agents(limit int) []engine.Agent {
	agent := func(id string) engine.Agent {
		return engine.Agent{ID: id, Kind: engine.AgentWebhook, URL: "http://127.0.0.1:9/", MaxActive: new(limit), Timeout: engine.Duration(agentTimeout)}
	}
	return []engine.Agent{agent("first"), agent("backup")}
}

func baseWorkspace() engine.Workspace {
	return engine.Workspace{
		Groups: groups, Agents: agents(3),
		Types: []engine.Type{{
			ID: "job", Statuses: []string{"new", "open", "done"}, Done: []string{"done"}, Stages: []string{"draft", "review"},
			Fields: []engine.Field{
				{ID: "amount", Kind: engine.FieldNumber}, {ID: "customer", Kind: engine.FieldText},
				{ID: "language", Kind: engine.FieldDropdown, Options: languages},
				{ID: "author", Kind: engine.FieldText}, {ID: "labels", Kind: engine.FieldTags}, {ID: "deadline", Kind: engine.FieldTimestamp},
			},
		}},
	}
}
