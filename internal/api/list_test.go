package api_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// These many texts of this length fill three pages.
const largeCount = 80

var largeText = strings.Repeat("x", 60_000)

// addLargeTickets adds support tickets, t000 and up, of which asha gets the first two.
func addLargeTickets(u user) {
	var batch engine.Put
	for i := range largeCount {
		batch.Tickets = append(batch.Tickets, engine.Ticket{
			ID: fmt.Sprintf("t%03d", i), Type: engine.Set("request"), Group: engine.Set("support"), Title: engine.Set(largeText),
		})
	}
	_, err := u.Do(u.t.Context(), batch)
	require.NoError(u.t, err)
}

func addLargeStages(u user, ticket string) {
	for i := range largeCount / 4 {
		stage := "POST /v1/tickets/" + ticket + "/stages/dub/"
		u.want(200, stage+"activate", fmt.Sprintf(`{"input": %d}`, i+1))
		u.want(200, stage+"complete", fmt.Sprintf(`{"output": %q}`, strings.Repeat(largeText, 4)))
	}
}

func TestPagesOfEventsEndByBytesAndLoseNothing(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	addLargeTickets(u)
	addLargeStages(u, "t000")
	last := u.seq()
	for _, path := range []string{"events", "events?newest=true", "people/asha/feed"} {
		got := u.send("GET /v1/"+path, "")
		assert.InDelta(t, 2<<20, len(got.body), 300_000, path)
		assert.Contains(t, got.body[len(got.body)-20:], `"next":`, path)
	}

	var seq int64
	for event, err := range u.AllEvents(t.Context(), client.EventFilter{}) {
		require.NoError(t, err)
		seq++
		require.Equal(t, seq, event.Seq)
	}
	assert.Equal(t, last, seq)
	for filter := (client.EventFilter{Newest: true}); seq > 0; {
		page, err := u.Events(t.Context(), filter)
		require.NoError(t, err)
		for _, event := range page.Events {
			require.Equal(t, seq, event.Seq)
			seq--
		}
		filter.Before = page.Next
		require.Equal(t, seq == 0, page.Next == 0)
	}
	for events := u.listen("/v1/events"); seq < last; {
		seq++
		require.Equal(t, seq, events.next().Seq)
	}
}

func TestPagesOfTicketsEndByBytesAndLoseNothing(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	addLargeTickets(u)
	var listed, pages int
	for filter := (client.TicketFilter{}); pages == 0 || filter.After != ""; pages++ {
		page, err := u.Tickets(t.Context(), filter)
		require.NoError(t, err)
		for _, ticket := range page.Tickets {
			require.Equal(t, fmt.Sprintf("t%03d", listed), ticket.ID)
			require.Len(t, ticket.Title, len(largeText))
			listed++
		}
		filter.After = page.Next
	}
	assert.Equal(t, [2]int{largeCount, 3}, [2]int{listed, pages})
}

func TestListsWithoutANextAreWholeHoweverLarge(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	addLargeTickets(u)
	addLargeStages(u, "t000")

	stages, err := u.Stages(t.Context(), "t000")
	require.NoError(t, err)
	require.Len(t, stages, largeCount/4)
	for i, stage := range stages {
		assert.Equal(t, json.RawMessage(fmt.Sprint(i+1)), stage.Input)
		assert.Equal(t, [3]int{i + 1, len(largeText), 4*len(largeText) + 2}, [3]int{stage.Instance, len(stage.Title), len(stage.Output)})
	}
	assert.InDelta(t, largeCount/4, u.want(200, "GET /v1/tickets/t000/stages/DUB", "")["input"], 0)

	timeline, err := u.Timeline(t.Context(), "t000")
	require.NoError(t, err)
	completed := 0
	for _, event := range timeline {
		if event.Kind == engine.EventCompleted {
			completed++
			assert.Equal(t, completed, event.Instance)
		}
	}
	assert.Equal(t, largeCount/4, completed)

	queue, err := u.Queue(t.Context(), "support", client.Page{})
	require.NoError(t, err)
	assert.Equal(t, [2]int{largeCount - 2, largeCount - 2}, [2]int{len(queue.Items), queue.Total})
}
