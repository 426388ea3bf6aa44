// Package storetest gives tests a store on a real PostgreSQL.
package storetest

import (
	"testing"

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
