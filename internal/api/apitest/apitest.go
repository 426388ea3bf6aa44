// Package apitest gives tests the real HTTP API on a real PostgreSQL, with no Temporal.
package apitest

import (
	"net/http/httptest"
	"testing"

	"go.uber.org/zap/zaptest"

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/api"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

// RootKey is the root key of every server that this package starts.
const RootKey = "the-root-key-of-a-test-server"

// Start serves a new database until the test ends, and returns a client with the root key.
func Start(t testing.TB) *client.Client {
	t.Helper()
	root, _ := Serve(t, storetest.Open(t))
	return root
}

// Serve is Start on a given store. Two calls on one database act as two processes.
func Serve(t testing.TB, st *store.Store) (*client.Client, *api.API) {
	t.Helper()
	log := zaptest.NewLogger(t)
	dispatcher := dispatch.New(st, log, nil)
	handler := api.New(api.Config{Store: st, Dispatcher: dispatcher, Log: log, RootKey: RootKey, PublicURL: "http://allot.test"})
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		handler.EndStreams()
		server.Close()
		dispatcher.Close()
	})
	return client.New(server.URL, RootKey), handler
}
