package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

func TestTitlesAreReadBesideAnyOutputAndOnlyForPages(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	st := storetest.OpenAt(t, url)
	storetest.Exec(t, url, `INSERT INTO events (workspace, seq, at, kind, ticket, audience, body)
			SELECT 1, n, now(), 'updated', n, '', json_build_object('seq', n, 'ticket', n::text) FROM generate_series(1, 250) n;
		INSERT INTO items (workspace, instance, open, deleted, ticket, stage, type, grp, status, assignee, agent, state, body)
			SELECT 1, 0, true, false, n, '', '', '', '', '', '', '{"arrival":1}', ('{"title":"' || n || '","output":"\u0000"}')::json
			FROM generate_series(1, 250) n`)

	events, _, err := st.EventPage(t.Context(), "default", store.EventQuery{})
	require.NoError(t, err)
	require.Len(t, events, 250)
	for _, event := range events {
		assert.Equal(t, event.Ticket, event.Title)
	}
	for event, err := range st.AllEvents(t.Context(), "default", store.EventQuery{}) {
		require.NoError(t, err)
		assert.Empty(t, event.Title)
	}
}
