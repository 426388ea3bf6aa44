package dispatch_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

func TestARoundThatAssumesWronglyIsRevertedAndRunAgain(t *testing.T) {
	t.Parallel()
	create := func(id string) engine.Command { return engine.Create{Ticket: ticket(id, "east")} }
	for name, test := range map[string]func(t *testing.T, p, other process){
		"another process has assigned": func(t *testing.T, p, other process) {
			assert.Equal(t, engine.Name("bo"), other.do(create("theirs")).Item.Assignee)
			assert.Equal(t, engine.Name("ana"), p.do(create("ours")).Item.Assignee)
		},
		"a closed ticket has the id": func(t *testing.T, p, _ process) {
			_, err := p.try(create("closed"), "")
			assert.Equal(t, engine.Conflict, engine.CodeOf(err))
			assert.Equal(t, "resolved", p.item("closed").Status)
			assert.Equal(t, engine.Name("bo"), p.do(create("next")).Item.Assignee, "it took nobody's turn")
		},
		"a closed ticket is put again": func(t *testing.T, p, _ process) {
			assert.False(t, p.do(engine.Put{Tickets: []engine.Ticket{ticket("closed", "east")}}).Items[0].Open)
			assert.Len(t, p.events(engine.EventCreated), 1)
		},
		"another process has edited a held ticket": func(t *testing.T, p, other process) {
			p.do(create("held"))
			other.do(engine.Update{Ticket: engine.Ticket{ID: "held", Title: engine.Set("theirs")}})
			item := p.do(engine.Update{Ticket: engine.Ticket{ID: "held", URL: engine.Set("https://example.com")}}).Item
			assert.Equal(t, "theirs", item.Title)
			assert.Equal(t, "theirs", other.item("held").Title)
		},
		"a command would change nothing only as the board has it": func(t *testing.T, p, other process) {
			p.do(create("held"))
			other.do(resolve("held"))
			assert.False(t, p.do(scheduler.Look{Ref: engine.Ref{Ticket: "held"}}).Work.Item.Open)
		},
		"a closed ticket is in a large batch": func(t *testing.T, p, _ process) {
			batch := engine.Put{Tickets: []engine.Ticket{ticket("closed", "east")}}
			for i := range 200 {
				batch.Tickets = append(batch.Tickets, ticket(strconv.Itoa(i), "east"))
			}
			assert.False(t, p.do(batch).Items[0].Open)
			assert.Len(t, p.events(engine.EventCreated), 201)
		},
		"a batch refuses what it would take for a closed ticket": func(t *testing.T, p, _ process) {
			result := p.do(engine.Put{Partial: true, Tickets: []engine.Ticket{ticket("new", "east"), {ID: "closed", Title: engine.Set("no type")}}})
			assert.Empty(t, result.Refused)
		},
		"the key was used": func(t *testing.T, p, _ process) {
			ready := engine.UpdatePerson{Person: engine.Person{ID: "cy", Ready: engine.Set(true)}}
			_, err := p.try(ready, "once")
			require.NoError(t, err)
			p.do(engine.UpdatePerson{Person: engine.Person{ID: "cy", Ready: engine.Set(false)}})
			_, err = p.try(ready, "once")
			require.NoError(t, err)
			assert.False(t, p.do(engine.Heartbeat{Person: "cy"}).Person.Ready)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := pgtest.URL(t)
			p := watch(t, url, time.Second)
			p.apply(team).do(create("closed"))
			p.do(resolve("closed"))
			loads := p.loads()
			test(t, p.process, start(t, url))
			assert.Equal(t, loads, p.loads(), "the board is not loaded again")
		})
	}
}

func TestACommitThatWasGivenUpOnCannotLandLater(t *testing.T) {
	t.Parallel()
	p := start(t, pgtest.URL(t)).apply(team)
	ws, err := p.store.Workspace(t.Context(), "default")
	require.NoError(t, err)
	board, version, err := p.store.Load(t.Context(), ws)
	require.NoError(t, err)
	late, err := p.store.Assume(t.Context(), ws, version, p.store.Now(), nil)
	require.NoError(t, err)
	_, err = board.Apply(engine.Create{Ticket: ticket("t1", "east")}, scheduler.Sender{}, late.Now)
	require.NoError(t, err)

	landed, err := late.Landed(t.Context(), store.Version{Revision: version.Revision + 1, Token: 1})
	require.NoError(t, err)
	assert.False(t, landed)
	_, err = late.Commit(t.Context(), board.Flush(), nil)
	require.ErrorIs(t, err, store.ErrAssumedWrongly)
	assert.Equal(t, engine.Name("ana"), p.do(engine.Create{Ticket: ticket("t1", "east")}).Item.Assignee)
}

func TestClosingAHeldTicketDoesNotReadIt(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := start(t, url).apply(team)
	held := ticket("held", "east")
	held.Title = engine.Set("kept")
	p.do(engine.Create{Ticket: held})
	// Any round that read this body would fail.
	storetest.Exec(t, url, `UPDATE items SET body = '[]'`)
	assert.Equal(t, "kept", p.do(resolve("held")).Item.Title)
}
