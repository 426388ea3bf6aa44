// Package pgtest gives each test a database of its own on a real PostgreSQL.
package pgtest

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/embedded/postgres"
)

// One throwaway server serves a whole test binary, and removes itself when that ends.
var server = sync.OnceValues(func() (*postgres.Server, error) {
	return postgres.Start(context.Background(), postgres.Options{})
})

var databases atomic.Int64

// URL returns the connection string of a new, empty database. The server
// skips fsync, so it is no place to measure speed.
func URL(t testing.TB) string {
	t.Helper()
	s, err := server()
	require.NoError(t, err)
	url, err := s.Database(t.Context(), fmt.Sprintf("test_%d", databases.Add(1)))
	require.NoError(t, err)
	return url
}
