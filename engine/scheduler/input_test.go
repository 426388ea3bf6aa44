package scheduler_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func TestDecodeNamesThePlaceAndCause(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]string{
		`{"rules": [{"id": "r", "max_activ": 1}]}`:     `rules[0].max_activ: unknown key "max_activ"; did you mean "max_active"?`,
		`{"people": [{}, {"ready": "yes"}]}`:           `people[1].ready: must be true or false, not text`,
		`{"people": [{"max_active": 1.5}]}`:            `people[0].max_active: must be a whole number, not 1.5`,
		`{"people": [{"shifts": [{"form": "9:00"}]}]}`: `people[0].shifts[0].form: unknown key "form"; did you mean "from"?`,
		`{"rules": [{"offer": "soon"}]}`:               `rules[0].offer: "soon" is not a duration such as 45s, 10m or 1h30m`,
		`{"rules": [{"offer": 45}]}`:                   `rules[0].offer: must be a duration such as 45s or 10m, not a number`,
		`{"groups": "support"}`:                        `groups: must be a list, not text`,
		`{"groups": [], "groups": []}`:                 `groups: this key is given twice`,
		`{"groups": [`:                                 `not valid JSON: it ends early, at byte 12`,
		`[]`:                                           `must be an object, not a list`,
	} {
		assert.EqualError(t, engine.Decode([]byte(input), &engine.Workspace{}), want)
	}
	assert.EqualError(t, engine.Decode([]byte(`{"fields": 3}`), &engine.Ticket{}), "fields: must be an object, not a number")
	assert.EqualError(t, engine.Decode([]byte(`{"created_at": "today"}`), &engine.Ticket{}), "created_at: must be a time such as 2027-03-01T09:00:00Z")
}

func TestAPatchSurvivesBothJSONPackages(t *testing.T) {
	t.Parallel()
	const text = `{"id":"t1","title":"x","fields":{"n":9007199254740993},"assignee":null,"version":18446744073709551615}`
	var standard engine.Ticket
	require.NoError(t, json.Unmarshal([]byte(text), &standard))
	require.Equal(t, decode[engine.Ticket](t, text), standard)
	written, err := json.Marshal(standard)
	require.NoError(t, err)
	assert.Equal(t, text, string(written))
	assert.Equal(t, text, asJSON(standard))
}

func TestTicketsPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	d := newDesk(t, oneSlot)
	for rest, want := range map[string]string{
		`"title": "a\u0000b"`:                                    "title: must not contain a NUL character",
		`"fields": {"x": ["\u0000"]}`:                            "fields: must not contain a NUL character",
		`"fields": {"amount": "plenty"}`:                         `fields.amount: must be a number, not "plenty"`,
		`"fields": {"language": "hindu"}`:                        `fields.language: unknown option "hindu"; did you mean "Hindi"?`,
		`"weight": 0`:                                            "weight: must be from 1 to 100",
		`"fields": {"x": "` + strings.Repeat("x", 70_000) + `"}`: "the limit is 64 KiB",
		`"fields": {"x": ` + strings.Repeat("[", 99) + strings.Repeat("]", 99) + `}`: "the limit is 64 levels",
	} {
		_, err := d.try(engine.Create{Ticket: decode[engine.Ticket](t, `{"id": "t", "type": "request", `+rest+`}`)})
		assert.ErrorContains(t, err, want)
	}
	_, err := d.try(engine.Put{Tickets: make([]engine.Ticket, engine.MaxBatch+1)})
	assert.Equal(t, engine.TooLarge, engine.CodeOf(err))
	assert.True(t, d.Flush().Empty())
}

func TestABatchSuggestsNamesOnlyForItsFirstRefusals(t *testing.T) {
	t.Parallel()
	put := engine.Put{Partial: true}
	for i := range 30 {
		ticket := request(fmt.Sprint("t", i))
		ticket.Assignee = engine.Set("anna")
		put.Tickets = append(put.Tickets, ticket)
	}
	refused := newDesk(t, oneSlot).do(put).Refused
	require.Len(t, refused, 30)
	assert.Equal(t, `unknown person "anna"; did you mean "ana"?`, refused[0].Message)
	assert.Equal(t, `unknown person "anna"`, refused[29].Message)
}

// FuzzCommands checks that no file and no ticket can panic the engine, and that a refusal changes nothing.
func FuzzCommands(f *testing.F) {
	f.Add(oneSlot, `{"id": "t", "type": "request", "group": "support", "fields": {"amount": 1e3, "language": "hindi"}}`)
	f.Add(`{"people": [{"id": "a", "timezone": "america/chicago", "shifts": [{"days": ["Monday"], "from": "9 pm", "to": "24:00"}]}]}`, `{"id": "t"}`)
	f.Add(`{"agents": [{"id": "a", "kind": "openai", "url": "http://x", "model": "m", "prompt": "{{range .x}}{{.}}{{end}}"}]}`, `{}`)
	f.Add(`{"types": [{"id": "request", "statuses": ["new"], "done": ["new"]}], "presence_ttl": "1s"}`, `{"id": "held", "version": 3, "assignee": null}`)
	f.Fuzz(func(t *testing.T, file, ticket string) {
		d := newDesk(t, oneSlot)
		d.create("held")
		var apply engine.Apply
		put := engine.Put{Tickets: make([]engine.Ticket, 1)}
		if engine.Decode([]byte(file), &apply.File) != nil || engine.Decode([]byte(ticket), &put.Tickets[0]) != nil {
			return
		}
		for _, command := range []engine.Command{apply, put} {
			d.do(scheduler.Tick{})
			d.Flush()
			if _, err := d.try(command); err != nil {
				require.NotEmpty(t, engine.CodeOf(err))
				require.True(t, d.Flush().Empty())
			}
		}
	})
}

func TestANameIsSuggestedOnlyIfItIsNear(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"rules": [{"sla": 1}]}`: `rules[0].sla: unknown key "sla"`,
		`{"holidays": []}`:        `holidays: unknown key "holidays"; choose from agents, groups, people, presence_ttl, rules, types, webhooks`,
		`{"rulse": []}`:           `rulse: unknown key "rulse"; did you mean "rules"?`,
		`{"presence": "1m"}`:      `presence: unknown key "presence"; did you mean "presence_ttl"?`,
	} {
		assert.EqualError(t, engine.Decode([]byte(text), new(engine.Workspace)), want)
	}
}
