package main

import (
	"math/rand/v2"

	"github.com/allot/allot/engine"
)

var spam = engine.Conditions{{"labels": "spam"}}

// rules differs a little each time, so that saving it again moves caps, orders and filters.
func rules(rng *rand.Rand) []engine.Rule {
	helpdesk, active := []string{"question", "incident"}, []string{"new", "working"}
	lead, soonest := []string{"lead"}, []engine.Order{{By: engine.ByDueAt}}
	return []engine.Rule{
		{
			ID: "vip", Types: helpdesk, Groups: supportGroups, Statuses: active, Unless: spam,
			When:          engine.Conditions{{"labels": "vip", "priority": []string{"medium", "high", "urgent"}}, {"amount": map[string]any{"min": 15 + rng.IntN(4)}}},
			ExcludeFields: []string{"author", "labels"}, Exclude: staff, Roster: engine.RosterOnShift, MaxActive: new(1), WrapUp: seconds(1.5),
			Order: soonest, Reclaim: &engine.Reclaim{Untouched: seconds(3), Absent: seconds(1.5)}, NotifyHolder: true,
		},
		{
			ID: "experts", Type: "incident", Groups: supportGroups, Statuses: []string{"new"},
			Skills: []string{"topics"}, MinLevel: 3, Pick: engine.MostSkilled, RequireOnline: true, MaxActive: new(2),
			Order: []engine.Order{{By: engine.ByPriority, Worth: seconds(1)}},
		},
		{
			ID: "support", Types: helpdesk, Groups: supportGroups, Statuses: active, Exclude: staff,
			Unless: engine.Conditions{{"labels": "spam", "language": nil}}, ExcludeFields: []string{"author"}, Calendar: alternating[0], WrapUp: seconds(0.5),
			Language: "language", RequireReady: rng.IntN(3) > 0, MaxActive: new(2 + rng.IntN(3)),
			Order:   []engine.Order{{By: engine.ByPriority}, {By: "amount", Direction: pick(rng, engine.Ascending, engine.Descending)}},
			Prefer:  &engine.Prefer{Same: "customer", Wait: seconds(0.7)},
			Pace:    &engine.Pace{Count: 3, Per: seconds(1)},
			Reclaim: &engine.Reclaim{Unavailable: seconds(1), Untouched: seconds(6), Absent: seconds(1)},
			Notify:  lead, NotifyAfter: seconds(1),
		},
		{
			ID: "overflow", Types: helpdesk, Groups: supportGroups, Statuses: active, After: seconds(1.5), Calendar: alternating[1],
			FromGroups: []string{"tier-2"}, RequireOnline: true, MaxActive: new(3), Offer: seconds(1.5),
			Fallback: &engine.Fallback{Agent: "bot", After: seconds(3), Only: []engine.Reason{engine.ReasonAtCapacity, engine.ReasonNoneOnline}},
		},
		{
			ID: "inbox-first", Types: helpdesk, Groups: []string{"inbox"}, Statuses: active, Pull: true, MaxActive: new(1),
			When: engine.Conditions{{"title": map[string]any{"contains": []string{"7"}}}}, RequireReady: true, NotifyHolder: true,
		},
		{
			ID: "inbox", Types: helpdesk, Groups: []string{"inbox"}, Statuses: []string{"new", "working", "parked"}, Pull: true, MaxActive: new(2),
			ExcludeFields: []string{"author"}, Order: soonest, WrapUp: seconds(1), Pace: &engine.Pace{Count: 1, Per: seconds(1)},
			Reclaim: &engine.Reclaim{Unavailable: seconds(2), Absent: seconds(1)}, Fallback: &engine.Fallback{Agent: "bot", After: seconds(8)},
		},
		{ID: "orphans", Type: "question", Groups: []string{"empty"}, Statuses: active, Notify: []string{"owner"}},
		{ID: "write", Space: "studio", Type: "film", Stage: "write", Agent: "bot", Role: "writer", Roster: engine.RosterOnShift, MaxActive: new(1)},
		{
			ID: "translate", Space: "studio", Type: "film", Stage: "translate", Groups: []string{"studio"},
			Language: "language", Roster: engine.RosterPresent, MaxActive: new(1), Prefer: &engine.Prefer{Same: engine.SameStage},
			Fallback: &engine.Fallback{Agent: "bot", After: seconds(1)}, Notify: lead, Reclaim: &engine.Reclaim{Unavailable: seconds(1.5)},
		},
		{
			ID: "review", Space: "studio", Type: "film", Stage: "review", Role: "reviewer", NotHolderOf: []string{"translate"},
			RequireOnline: true, MaxActive: new(1), Offer: seconds(2), WrapUp: seconds(1), NotifyHolder: true,
		},
	}
}
