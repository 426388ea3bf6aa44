package store_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
)

func TestPruneRemovesOnlyWhatIsOldAndUnneeded(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.URL(t)
	require.NoError(t, store.Migrate(ctx, url))
	st, err := store.Open(ctx, url)
	require.NoError(t, err)
	defer st.Close()
	db, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer db.Close(ctx)
	exec := func(sql string) {
		_, err := db.Exec(ctx, sql)
		require.NoError(t, err)
	}
	left := func(sql string) (list string) {
		require.NoError(t, db.QueryRow(ctx, "SELECT string_agg(x::text, ' ' ORDER BY x) FROM ("+sql+") rows(x)").Scan(&list))
		return list
	}

	// More than two batches of each. Event 5 is of an open ticket, and only the last row is new.
	exec(`CREATE TEMP VIEW ages AS SELECT n, now() - CASE n WHEN 25000 THEN interval '0' ELSE '10 days' END AS at FROM generate_series(1, 25000) n;
		INSERT INTO events (workspace, seq, at, kind, ticket, audience, body)
			SELECT 1, n, at, 'updated', CASE n WHEN 5 THEN 'open' ELSE 'closed' END, '', '{}' FROM ages;
		INSERT INTO requests (workspace, at, key, fingerprint, result) SELECT 1, at, n::text::bytea, '', '{}' FROM ages;
		INSERT INTO rounds (workspace, revision, token, previous, at, config, tickets, people, memos)
			SELECT 1, n, 0, 0, at, false, '{}', '{}', '{}' FROM ages;
		INSERT INTO items (workspace, instance, open, deleted, ticket, stage, type, grp, status, assignee, agent, state)
			SELECT 1, 0, id = 'open', false, id, '', '', '', '', '', '', '{}' FROM unnest('{open,closed}'::text[]) id;
		INSERT INTO webhook_starts (workspace, id, seq) VALUES (1, 'tracker', 24998)`)

	require.NoError(t, st.Prune(ctx, store.Retention{Requests: 72 * time.Hour}))
	require.Equal(t, "25000", left("SELECT revision FROM rounds"))
	require.Equal(t, "25000", left("SELECT encode(key, 'escape') FROM requests"))
	require.Equal(t, "25000", left("SELECT count(*) FROM events"), "events are kept unless a retention is set")

	require.NoError(t, st.Prune(ctx, store.Retention{Events: 72 * time.Hour}))
	require.Equal(t, "5 24998 24999 25000", left("SELECT seq FROM events"))

	exec("DELETE FROM webhook_starts")
	require.NoError(t, st.Prune(ctx, store.Retention{Events: 72 * time.Hour}))
	require.Equal(t, "5 25000", left("SELECT seq FROM events"))
}
