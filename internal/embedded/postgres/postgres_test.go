package postgres_test

import (
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/embedded/postgres"
)

func query(t *testing.T, url, sql string) (answer string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), sql).Scan(&answer))
	return answer
}

func TestDataInAPrivateFolderSurvivesACrash(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	require.NoError(t, os.Chmod(parent, 0o700))
	opts := postgres.Options{Dir: filepath.Join(parent, "a folder's name")}

	first, err := postgres.Start(t.Context(), opts)
	require.NoError(t, err)
	kept, err := first.Database(t.Context(), "kept")
	require.NoError(t, err)
	require.Equal(t, "on on ", query(t, kept,
		"SELECT concat_ws(' ', current_setting('fsync'), current_setting('synchronous_commit'), current_setting('listen_addresses'))"))
	pid, err := first.PID()
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	<-first.Done()

	second, err := postgres.Start(t.Context(), opts)
	require.NoError(t, err)
	defer second.Stop()
	require.Equal(t, "kept", query(t, second.URL("kept"), "SELECT current_database()"))
	info, err := os.Stat(opts.Dir)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), info.Mode().Perm())
}

func TestAWrongPasswordIsRefused(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(pgtest.URL(t))
	require.NoError(t, err)
	address.User = url.UserPassword(address.User.Username(), "wrong")
	_, err = pgx.Connect(t.Context(), address.String())
	require.ErrorContains(t, err, "password authentication failed")
}
