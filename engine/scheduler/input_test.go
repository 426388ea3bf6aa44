package scheduler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func TestTicketsPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	b := newBoard(t, oneSlot)
	for rest, want := range map[string]string{
		`"title": "a\u0000b"`:                                    "title: must not contain a NUL character",
		`"fields": {"x": ["\u0000"]}`:                            "fields: must not contain a NUL character",
		`"fields": {"amount": "plenty"}`:                         `fields.amount: must be a number, not "plenty"`,
		`"fields": {"language": "hindu"}`:                        `fields.language: unknown option "hindu"; did you mean "Hindi"?`,
		`"weight": 0`:                                            "weight: must be from 1 to 100",
		`"fields": {"x": "` + strings.Repeat("x", 70_000) + `"}`: "the limit is 64 KiB",
		`"fields": {"x": ` + strings.Repeat("[", 99) + strings.Repeat("]", 99) + `}`: "the limit is 64 levels",
	} {
		_, err := b.try(engine.Create{Ticket: decode[engine.Ticket](t, `{"id": "t", "type": "request", `+rest+`}`)})
		assert.ErrorContains(t, err, want)
	}
	_, err := b.try(engine.Put{Tickets: make([]engine.Ticket, engine.MaxBatch+1)})
	assert.Equal(t, engine.TooLarge, engine.CodeOf(err))
	assert.True(t, b.Flush().Empty())
}

func TestABatchSuggestsNamesOnlyForItsFirstRefusals(t *testing.T) {
	t.Parallel()
	put := engine.Put{Partial: true}
	for i := range 30 {
		ticket := request(fmt.Sprint("t", i))
		ticket.Assignee = engine.Set("anna")
		put.Tickets = append(put.Tickets, ticket)
	}
	refused := newBoard(t, oneSlot).do(put).Refused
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
		b := newBoard(t, oneSlot)
		b.create("held")
		var apply engine.Apply
		put := engine.Put{Tickets: make([]engine.Ticket, 1)}
		if engine.Decode([]byte(file), &apply.File) != nil || engine.Decode([]byte(ticket), &put.Tickets[0]) != nil {
			return
		}
		for _, command := range []engine.Command{apply, put} {
			b.do(scheduler.Tick{})
			b.Flush()
			if _, err := b.try(command); err != nil {
				require.NotEmpty(t, engine.CodeOf(err))
				require.True(t, b.Flush().Empty())
			}
		}
	})
}
