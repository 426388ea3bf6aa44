package scheduler_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

const bilingual = `{
	"people": [{"id": "ana", "groups": ["support"], "skills": {"language": ["English", "Hindi"]}, "levels": {"language": {"English": 2, "Hindi": 3}}}],
	"rules": [{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "language": "language", "require_online": true,
		"order": [{"by": "amount"}, {"by": "priority"}]}]}`

func withFields(fields string) string {
	return `"types": [{"id": "request", "statuses": ["new", "resolved"], "done": ["resolved"], "fields": [` + fields + `]}]`
}

const englishOnly = `{"id": "language", "kind": "dropdown", "options": ["English"]}`

func TestARetiredSkillIsNotExportedButServesOpenTickets(t *testing.T) {
	t.Parallel()
	b := newBoard(t, bilingual)
	b.do(engine.Create{Ticket: decode[engine.Ticket](t, `{"id": "t1", "type": "request", "group": "support", "fields": {"language": "hindi"}}`)})
	b.apply(`{` + withFields(englishOnly) + `}`)

	assert.JSONEq(t, `[{"id": "ana", "groups": ["support"], "skills": {"language": ["English"]}, "levels": {"language": {"English": 2}}}]`, asJSON(b.Export().People))
	requireExportLoads(t, b.Board)
	assert.Equal(t, 1, b.apply(`{"people": [{"id": "ana", "presence": "online"}]}`).Assigned)
}

func TestRemovingAFieldTakesItOutOfTheOrder(t *testing.T) {
	t.Parallel()
	b := newBoard(t, bilingual)
	_, err := b.try(engine.Apply{File: decode[engine.Workspace](t, `{`+withFields(englishOnly)+`, "rules": `+asJSON(b.Config().Rules)+`}`)})
	require.EqualError(t, err, `rules[0].order[0].by: rule "r" would sort by "amount", which its type would no longer have; remove this entry or keep the field`)

	applied := b.apply(`{` + withFields(englishOnly) + `}`)
	assert.Contains(t, applied.Changes, engine.Change{Action: "changed", Kind: "rule", ID: "r"})
	assert.Contains(t, applied.Warnings, `rule "r" sorted by a field that this removes, and no longer does`)
	assert.Equal(t, []engine.Order{{By: "priority"}}, b.Config().Rules[0].Order)
	requireExportLoads(t, b.Board)

	_, err = b.try(engine.Apply{File: decode[engine.Workspace](t, `{`+withFields(``)+`}`)})
	assert.ErrorContains(t, err, `this would break rule "r", so change or remove that rule first or in the same file: language: unknown field`)
}

func TestEditsCannotGrowAListPastWhatAnExportMayHold(t *testing.T) {
	t.Parallel()
	b, types := newBoard(t, oneSlot), make([]engine.Type, engine.MaxPeople)
	for i := range types {
		types[i] = engine.Type{ID: strconv.Itoa(i), Statuses: []string{"new"}}
	}
	_, err := b.try(engine.Apply{File: engine.Workspace{Types: types}})
	assert.EqualError(t, err, "types: would come to 50001; the limit is 50,000 in a workspace")
}

func TestEditsCannotGrowAPiecePastWhatAPartOfAnExportMayHold(t *testing.T) {
	t.Parallel()
	b, long := newBoard(t, bilingual), strings.Repeat("x", 60_000)
	ana := engine.Person{ID: "ana", Shifts: engine.Set(slices.Repeat([]engine.Shift{{Date: "2027-03-01", From: "09:00", To: "17:00"}}, 220_000))}
	var agents []engine.Agent
	for i := range 180 {
		agents = append(agents, engine.Agent{ID: strconv.Itoa(i), Kind: engine.AgentOpenAI, URL: "https://example.com", Model: "m", Prompt: long})
	}
	b.do(engine.Apply{File: engine.Workspace{Agents: agents[:90]}})

	for want, command := range map[string]engine.Command{
		"^ana without their attendance":              engine.UpdatePerson{Person: ana},
		`^people\[0\]: ana without their attendance`: engine.Apply{File: engine.Workspace{People: []engine.Person{ana}}},
		"^the workspace without its people":          engine.Apply{File: engine.Workspace{Agents: agents[90:]}},
	} {
		_, err := b.try(command)
		require.Equal(t, engine.TooLarge, engine.CodeOf(err), want)
		assert.Regexp(t, want+` would come to \d+ bytes as JSON; the limit is 10 MiB$`, err.Error())
	}
}
