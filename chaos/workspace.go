package main

import (
	"math/rand/v2"
	"time"

	"github.com/allot/allot/engine"
)

var (
	supportGroups = []string{"east", "west"}
	languages     = []string{"english", "hindi", "tamil"}
	topics        = []string{"billing", "network"}
	roles         = []string{"writer", "reviewer"}
	stages        = []string{"write", "translate:hindi", "translate:tamil", "review:hindi", "review:tamil"}
	labels        = []string{"vip", "VIP", "spam", "refund", "p03"}
	staff         = []string{"lead", "owner", "manager"}
	zones         = []string{"UTC", "Asia/Kolkata", "America/New_York"}
)

func seconds(n float64) engine.Duration { return engine.Duration(n * float64(time.Second)) }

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
// deadlines of a few seconds.
func workspaceFile(rng *rand.Rand, agentURL string) engine.Workspace {
	fields := []engine.Field{
		{ID: "language", Kind: engine.FieldDropdown, Options: languages},
		{ID: "topics", Kind: engine.FieldMultiselect, Options: topics},
		{ID: "customer", Kind: engine.FieldText},
		{ID: "amount", Kind: engine.FieldNumber},
		{ID: "labels", Kind: engine.FieldTags},
		{ID: "author", Kind: engine.FieldText},
		{ID: "deadline", Kind: engine.FieldTimestamp},
	}
	file := engine.Workspace{
		Groups:      append([]string{"tier-2", "studio", "inbox", "empty"}, supportGroups...),
		Agents:      []engine.Agent{{ID: "bot", Kind: engine.AgentWebhook, URL: agentURL, MaxActive: new(3), Timeout: seconds(6)}},
		PresenceTTL: engine.Set(seconds(8)),
		Rules:       rules(rng),
		Calendars:   calendars(),
		SLAs:        slas(rng),
	}
	for _, id := range []string{"question", "incident", "film"} {
		file.Types = append(file.Types, engine.Type{
			ID: id, Statuses: []string{"new", "working", "parked", "done"}, Done: []string{"done"}, Parked: []string{"parked"},
			Stages: []string{"write", "translate", "review"}, Fields: fields,
		})
	}
	file.Types[0].Triage, file.Types[1].Triage = triage(), triage()
	for _, id := range staff {
		file.People = append(file.People, engine.Person{ID: id, Email: engine.Set(id + "@example.com"), Groups: engine.Set(supportGroups)})
	}
	for n := range headcount {
		person := abilities(rng, n)
		person.Email, person.Presence, person.Ready = engine.Set(person.ID+"@example.com"), engine.Set(engine.Online), engine.Set(true)
		setRoster(rng, &person, n%rosterKinds)
		file.People = append(file.People, person)
	}
	return file
}

// triage ends with a group for every ticket that has none.
func triage() []engine.Triage {
	return []engine.Triage{
		{When: engine.Conditions{{"labels": "vip"}}, Unless: spam, Set: engine.Defaults{Group: "east", Priority: "high"}},
		{When: engine.Conditions{{"title": map[string]any{"contains": []string{"COMMAND-1", "3"}}, "group": nil}}, Set: engine.Defaults{Group: "inbox", Priority: "low"}},
		{When: engine.Conditions{{"amount": map[string]any{"min": 3, "max": 4}}}, Set: engine.Defaults{Assignee: personID(0)}},
		{When: engine.Conditions{{"amount": 5}}, Set: engine.Defaults{Weight: 2, Assignee: personID(1)}},
		{When: engine.Conditions{{"labels": nil}}, Set: engine.Defaults{Fields: engine.Fields{"language": "english"}}},
		{Set: engine.Defaults{Group: "west"}},
	}
}
