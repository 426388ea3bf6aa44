package api_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api/apitest"
	"github.com/allot/allot/internal/store/storetest"
)

func TestTheLogPagesAndATimelineIsWhole(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	u.want(201, "POST /v1/tickets", `{"id": "long", "type": "request", "group": "support"}`)
	var batch engine.Put
	for i := range 2100 {
		batch.Tickets = append(batch.Tickets, engine.Ticket{ID: "long", Title: engine.Set(strconv.Itoa(i))})
	}
	_, err := u.Do(t.Context(), batch)
	require.NoError(t, err)

	timeline, err := u.Timeline(t.Context(), "long")
	require.NoError(t, err)
	require.Len(t, timeline, 2102)
	assert.Equal(t, "2099", timeline[2101].Changes.Title.Value)

	var seq int64
	for event, err := range u.AllEvents(t.Context(), client.EventFilter{Limit: 700}) {
		require.NoError(t, err)
		seq++
		require.Equal(t, seq, event.Seq)
	}
	assert.Equal(t, u.seq(), seq)
	assert.Equal(t, map[string]any{"events": []any{}}, u.want(200, fmt.Sprint("GET /v1/events?after=", seq), ""))
	assert.Equal(t, []any{"created", "assigned"}, column(u.want(200, "GET /v1/events?kinds=assigned,created", "")["events"], "kind"))

	feed, err := u.Feed(t.Context(), "ASHA", client.EventFilter{Newest: true, Limit: 2})
	require.NoError(t, err)
	assert.Equal(t, []int64{seq, seq - 1, seq - 1}, []int64{feed.Events[0].Seq, feed.Events[1].Seq, feed.Next})
	assert.Empty(t, u.want(200, "GET /v1/people/ben/feed", "")["events"])
}

type stream struct {
	*bufio.Reader
	t *testing.T
}

func (u user) listen(path string, headers ...string) stream {
	response := u.open("GET "+path, nil, append(headers, "Accept", "text/event-stream")...) //nolint:bodyclose // open does
	require.Equal(u.t, "text/event-stream", response.Header.Get("Content-Type"))
	return stream{bufio.NewReader(response.Body), u.t}
}

func (s stream) next() (event engine.Event) {
	for id := ""; ; {
		line, err := s.ReadString('\n')
		require.NoError(s.t, err)
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), ": "); name {
		case "id":
			id = value
		case "data":
			require.NoError(s.t, json.Unmarshal([]byte(value), &event))
			require.Equal(s.t, strconv.FormatInt(event.Seq, 10), id)
			return event
		}
	}
}

func TestAStreamFollowsEveryProcessResumesAndEnds(t *testing.T) {
	t.Parallel()
	st := storetest.Open(t)
	here, server := helpdeskOn(t, st)
	other, _ := apitest.Serve(t, st)
	elsewhere := user{other, t}

	events := here.listen("/v1/events?kinds=created&limit=2")
	here.want(200, "POST /v1/tickets/batch", batchOf(5))
	first := events.next()
	assert.Equal(t, []string{"t000", "t001", "t002", "t003", "t004"},
		[]string{first.Ticket, events.next().Ticket, events.next().Ticket, events.next().Ticket, events.next().Ticket})
	elsewhere.want(201, "POST /v1/tickets", `{"id": "far", "type": "request", "title": "two\n\nlines"}`)
	assert.Equal(t, "two\n\nlines", events.next().Changes.Title.Value)

	resumed := here.listen("/v1/events?after=0", "Last-Event-ID", strconv.FormatInt(first.Seq, 10))
	assert.Equal(t, first.Seq+1, resumed.next().Seq)

	key, err := here.CreateKey(t.Context(), client.NewKey{Role: "member", Person: "asha"})
	require.NoError(t, err)
	feed := user{here.WithKey(key.Key), t}.listen("/v1/people/asha/feed")
	assert.Equal(t, "t000", feed.next().Ticket)
	require.NoError(t, elsewhere.RevokeKey(t.Context(), key.ID))
	_, err = io.ReadAll(feed)
	require.NoError(t, err)

	server.EndStreams()
	_, err = io.ReadAll(events)
	require.NoError(t, err)
}
