package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/allot/allot/engine"
)

const headcount = 24

var (
	supportGroups = []string{"east", "west"}
	languages     = []string{"english", "hindi", "tamil"}
	topics        = []string{"billing", "network"}
	roles         = []string{"writer", "reviewer"}
	stages        = []string{"write", "translate:hindi", "translate:tamil", "review:hindi", "review:tamil"}
	zones         = []string{"UTC", "Asia/Kolkata", "America/New_York"}
)

func seconds(n float64) engine.Duration { return engine.Duration(n * float64(time.Second)) }

func personID(n int) string { return fmt.Sprintf("p%02d", n) }

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// some keeps each of the values two times in three.
func some(rng *rand.Rand, values ...string) []string {
	kept := []string{}
	for _, value := range values {
		if rng.IntN(3) > 0 {
			kept = append(kept, value)
		}
	}
	return kept
}

// workspaceFile returns a help desk and a studio that share their people. It uses every routing option, with
// deadlines of a few seconds. With digests, busy rules notify as well, and mail turns into digests.
func workspaceFile(rng *rand.Rand, agentURL string, digests bool) engine.Workspace {
	fields := []engine.Field{
		{ID: "language", Kind: engine.FieldDropdown, Options: languages},
		{ID: "topics", Kind: engine.FieldMultiselect, Options: topics},
		{ID: "customer", Kind: engine.FieldText},
		{ID: "amount", Kind: engine.FieldNumber},
	}
	file := engine.Workspace{
		Groups:      append([]string{"tier-2", "studio", "empty"}, supportGroups...),
		Agents:      []engine.Agent{{ID: "bot", Kind: engine.AgentWebhook, URL: agentURL, MaxActive: new(3), Timeout: seconds(6)}},
		PresenceTTL: engine.Set(seconds(8)),
		Rules:       rules(rng, digests),
	}
	for _, id := range []string{"question", "incident", "film"} {
		file.Types = append(file.Types, engine.Type{
			ID: id, Statuses: []string{"new", "working", "parked", "done"}, Done: []string{"done"},
			Stages: []string{"write", "translate", "review"}, Fields: fields,
		})
	}
	for _, id := range []string{"lead", "owner"} {
		file.People = append(file.People, engine.Person{ID: id, Email: engine.Set(id + "@example.com"), Groups: engine.Set(supportGroups)})
	}
	for n := range headcount {
		person := abilities(rng, personID(n))
		person.Presence, person.Ready = engine.Set(engine.Online), engine.Set(true)
		person.Timezone, person.Shifts, person.Attendance = roster(rng)
		file.People = append(file.People, person)
	}
	return file
}

func abilities(rng *rand.Rand, id string) engine.Person {
	person := engine.Person{
		ID:        id,
		Groups:    engine.Set([]string{pick(rng, supportGroups...), pick(rng, "tier-2", "studio", "studio")}),
		Roles:     engine.Set(some(rng, roles...)),
		Skills:    engine.Set(map[string][]string{"language": some(rng, languages...), "topics": topics}),
		Levels:    engine.Set(map[string]map[string]int{"topics": {topics[0]: 1 + rng.IntN(5), topics[1]: 1 + rng.IntN(5)}}),
		MaxActive: engine.Null[int](),
	}
	if rng.IntN(3) == 0 {
		person.MaxActive = engine.Set(3 + rng.IntN(3))
	}
	return person
}

// roster gives a person a shift that begins or ends within the next minutes.
func roster(rng *rand.Rand) (engine.Opt[string], engine.Opt[[]engine.Shift], engine.Opt[map[string]engine.Mark]) {
	name := pick(rng, zones...)
	zone, _ := time.LoadLocation(name) // The program embeds the zones.
	from := time.Now().In(zone).Add(time.Duration(rng.IntN(5)-3) * time.Minute)
	shift := engine.Shift{Days: engine.Weekdays, From: from.Format("15:04"), To: from.Add(4 * time.Minute).Format("15:04")}
	mark := pick(rng, engine.Present, engine.Present, engine.Present, engine.Present, engine.Present, engine.Absent)
	return engine.Set(name), engine.Set([]engine.Shift{shift}), engine.Set(map[string]engine.Mark{from.Format(time.DateOnly): mark})
}

// rules differs a little each time, so that saving it again moves caps, orders and filters.
func rules(rng *rand.Rand, digests bool) []engine.Rule {
	helpdesk, active := []string{"question", "incident"}, []string{"new", "working"}
	var lead []string
	var delay engine.Duration
	if digests {
		lead, delay = []string{"lead"}, seconds(1)
	}
	return []engine.Rule{
		{
			ID: "experts", Type: "incident", Groups: supportGroups, Statuses: []string{"new"},
			Skills: []string{"topics"}, MinLevel: 3, Pick: engine.MostSkilled, RequireOnline: true, MaxActive: new(2),
			Order: []engine.Order{{By: engine.ByPriority, Worth: seconds(1)}},
		},
		{
			ID: "support", Types: helpdesk, Groups: supportGroups, Statuses: active, Exclude: []string{"lead", "owner"},
			Language: "language", RequireReady: rng.IntN(3) > 0, MaxActive: new(2 + rng.IntN(3)),
			Order:   []engine.Order{{By: engine.ByPriority}, {By: "amount", Direction: pick(rng, engine.Ascending, engine.Descending)}},
			Prefer:  &engine.Prefer{Same: "customer", Wait: seconds(0.7)},
			Pace:    &engine.Pace{Count: 3, Per: seconds(1)},
			Reclaim: &engine.Reclaim{Unavailable: seconds(1), Untouched: seconds(6)},
			Notify:  lead, NotifyAfter: delay,
		},
		{
			ID: "overflow", Types: helpdesk, Groups: supportGroups, Statuses: active, After: seconds(1.5),
			FromGroups: []string{"tier-2"}, RequireOnline: true, MaxActive: new(3), Offer: seconds(1.5),
			Fallback: &engine.Fallback{Agent: "bot", After: seconds(3), Only: []engine.Reason{engine.ReasonAtCapacity, engine.ReasonNoneOnline}},
		},
		{ID: "orphans", Type: "question", Groups: []string{"empty"}, Statuses: active, Notify: []string{"owner"}},
		{ID: "write", Space: "studio", Type: "film", Stage: "write", Agent: "bot", Role: "writer", Roster: engine.RosterOnShift, MaxActive: new(1)},
		{
			ID: "translate", Space: "studio", Type: "film", Stage: "translate", Groups: []string{"studio"},
			Language: "language", Roster: engine.RosterPresent, MaxActive: new(1), Prefer: &engine.Prefer{Same: engine.SameStage},
			Fallback: &engine.Fallback{Agent: "bot", After: seconds(1)}, Notify: lead,
		},
		{
			ID: "review", Space: "studio", Type: "film", Stage: "review", Role: "reviewer", NotHolderOf: []string{"translate"},
			RequireOnline: true, MaxActive: new(1), Offer: seconds(2),
		},
	}
}
