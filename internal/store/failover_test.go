package store_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/embedded/postgres"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

// startNode returns the URL and the host of a new server with Allot's schema and a fixed password.
func startNode(t *testing.T) (address, host string) {
	server, err := postgres.Start(t.Context(), postgres.Options{})
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	config, err := pgconn.ParseConfig(server.URL("postgres"))
	require.NoError(t, err)
	queryText(t, server.URL("postgres"), "ALTER ROLE allot PASSWORD 'shared'")
	address = "user=allot password=shared dbname=postgres host=" + config.Host
	require.NoError(t, store.Migrate(t.Context(), address))
	return address, config.Host
}

// setReadOnly leaves the node's connections open, as a managed service does when it demotes one.
func setReadOnly(t *testing.T, address, value string) {
	queryText(t, address, "ALTER SYSTEM SET default_transaction_read_only = "+value)
	queryText(t, address, "SELECT pg_reload_conf()")
	for deadline := time.Now().Add(time.Minute); queryText(t, address, "SHOW transaction_read_only") != value; {
		require.True(t, time.Now().Before(deadline), "the setting did not take effect")
	}
}

func TestAfterAFailoverTheWritableNodeIsFound(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	first, _ := startNode(t)
	second, secondHost := startNode(t)
	both := first + "," + secondHost
	setReadOnly(t, second, "on")
	// One store is only written to, and the other only asked whether it is ready.
	writer, watched := storetest.OpenAt(t, both), storetest.OpenAt(t, both)
	require.NoError(t, commitRound(ctx, writer))
	require.NoError(t, commitRound(ctx, watched))
	require.NoError(t, watched.Ping(ctx))

	setReadOnly(t, first, "on")
	require.Eventually(t, func() bool { return watched.Ping(ctx) != nil }, 30*time.Second, 10*time.Millisecond)
	require.ErrorContains(t, watched.Ping(ctx), "read only")
	_, err := store.Open(ctx, both)
	require.ErrorContains(t, err, "read only")

	setReadOnly(t, second, "off")
	require.NoError(t, watched.Ping(ctx))
	require.NoError(t, commitRound(ctx, watched), "the failed ping dropped the rounds' connections too")

	require.ErrorContains(t, commitRound(ctx, writer), "25006")
	require.NoError(t, commitRound(ctx, writer))
	_, err = writer.CreateWorkspace(ctx, "after")
	require.NoError(t, err, "the failed round dropped the other connections too")
	assert.Equal(t, "1", queryText(t, second, "SELECT count(*) FROM workspaces WHERE id = 'after'"))
}
