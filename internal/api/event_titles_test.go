package api_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func TestAnEventNamesItsTicketAsItIsNow(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	const title, address = `a \"},"url":"<é>\`, "https://tracker.example.com/1"
	u.want(201, "POST /v1/tickets", `{"id": "t1", "type": "request", "group": "support", "title": "Old", "fields": {"amount": 1}}`)
	u.want(201, "POST /v1/tickets", `{"id": "bare", "type": "request", "fields": {"amount": 1}}`)
	u.want(201, "POST /v1/tickets", `{"id": "linked", "type": "request", "url": "`+address+`"}`)
	_, err := u.Update(t.Context(), engine.Ticket{ID: "t1", Title: engine.Set(title), URL: engine.Set(address)})
	require.NoError(t, err)
	u.want(200, "POST /v1/tickets/t1/stages/dub/activate", `{}`)

	log, err := u.Events(t.Context(), client.EventFilter{})
	require.NoError(t, err)
	feed, err := u.Feed(t.Context(), "asha", client.EventFilter{})
	require.NoError(t, err)
	timeline, err := u.Timeline(t.Context(), "t1")
	require.NoError(t, err)
	want := map[string][2]string{"t1": {title, address}, "linked": {"", address}}
	for _, events := range [][]engine.Event{log.Events, feed.Events, timeline, {u.listen("/v1/events?kinds=created").next()}} {
		require.NotEmpty(t, events)
		for _, event := range events {
			assert.Equal(t, want[event.Ticket], [2]string{event.Title, event.URL}, event.Seq)
		}
	}
}

func TestADeletedTicketsEventsDoNotNameItsSuccessor(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	titles := func() []any {
		return column(u.want(200, "GET /v1/events?kinds=created,deleted", "")["events"], "title")
	}
	u.want(201, "POST /v1/tickets", `{"id": "t1", "type": "request", "title": "First"}`)
	_, err := u.Do(t.Context(), engine.Delete{Ticket: "t1"})
	require.NoError(t, err)
	assert.Equal(t, []any{nil, nil}, titles())
	u.want(201, "POST /v1/tickets", `{"id": "t1", "type": "request", "title": "Second"}`)
	assert.Equal(t, []any{nil, nil, "Second"}, titles())
}

func TestALongTitleCountsForEachEventThatShowsIt(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	title := strings.Repeat("x", 65_000)
	batch := engine.Put{Tickets: []engine.Ticket{{ID: "t1", Type: engine.Set("request"), Title: engine.Set(title)}}}
	for i := range 100 {
		batch.Tickets = append(batch.Tickets, engine.Ticket{ID: "t1", Fields: engine.Set(engine.Fields{"amount": strconv.Itoa(i)})})
	}
	_, err := u.Do(t.Context(), batch)
	require.NoError(t, err)

	for _, query := range []string{"kinds=updated", "kinds=updated&newest=true"} {
		assert.InDelta(t, 2<<20, len(u.send("GET /v1/events?"+query, "").body), 70_000, query)
	}
	updates := 0
	for event, err := range u.AllEvents(t.Context(), client.EventFilter{Kinds: []string{"updated"}}) {
		require.NoError(t, err)
		require.Len(t, event.Title, len(title))
		updates++
	}
	assert.Equal(t, 100, updates)
}
