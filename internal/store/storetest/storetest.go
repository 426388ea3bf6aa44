// Package storetest gives tests a store on a real PostgreSQL.
package storetest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
)

// Open returns a store on a new database, closed when the test ends.
func Open(t testing.TB) *store.Store {
	t.Helper()
	return OpenAt(t, pgtest.URL(t))
}

// OpenAt migrates the database and returns a store on it, closed when the test ends.
func OpenAt(t testing.TB, url string) *store.Store {
	t.Helper()
	require.NoError(t, store.Migrate(t.Context(), url))
	st, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(st.Close)
	return st
}

// Connect returns a plain connection to the database, closed when the test ends.
func Connect(t testing.TB, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Exec runs SQL on the database directly.
func Exec(t testing.TB, url, sql string) {
	t.Helper()
	_, err := Connect(t, url).Exec(t.Context(), sql)
	require.NoError(t, err)
}
