// Package api serves the HTTP API. It translates and authorises requests, and decides nothing.
//
// huma describes the calls and checks their query parameters. Bodies bypass it, since the engine reads and
// validates them in one pass.
package api

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"go.uber.org/zap"

	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/store"
)

type Config struct {
	Store      *store.Store
	Dispatcher *dispatch.Dispatcher
	Log        *zap.Logger
	// RootKey creates workspaces and is the admin of the default one. Empty, there is none.
	RootKey string
	// PublicURL is where users reach the console.
	PublicURL string
	// Version is the program's, for the OpenAPI document.
	Version string
}

// API serves /v1 and /openapi.json. It routes by itself, because an [http.ServeMux] redirects the
// ticket ids "." and "..", and never matches "/". So no mux may stand in front of it.
type API struct {
	config   Config
	routes   []route
	document func() ([]byte, error)
	keyring  *access.Keyring
	gate     access.Gate
	budget   budget
	// onceTurn is held by the one call that may be inside [once].
	onceTurn chan struct{}

	stopping   context.Context
	endStreams context.CancelFunc
}

func New(config Config) *API {
	a := &API{config: config, routes: routes(), keyring: access.NewKeyring(config.Store, config.RootKey), onceTurn: make(chan struct{}, 1)}
	a.gate = access.Gate{Store: config.Store, Dispatcher: config.Dispatcher, PublicURL: config.PublicURL}
	a.document = sync.OnceValues(func() ([]byte, error) { return openAPI(a.routes, config).MarshalJSON() })
	a.stopping, a.endStreams = context.WithCancel(context.Background())
	return a
}

// EndStreams ends every event stream, which would otherwise keep a server from shutting down.
func (a *API) EndStreams() { a.endStreams() }

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &call{API: a, w: w, r: r}
	defer c.release()
	if err := c.serve(); err != nil {
		c.fail(err)
	}
}

func (c *call) serve() error {
	if c.r.URL.Path == "/openapi.json" {
		return c.serveDocument()
	}
	route, err := c.match()
	if err != nil {
		return err
	}
	if err := c.reserve(route.cost()); err != nil {
		return err
	}
	if err := c.authenticate(); err != nil {
		return err
	}
	if route.root && !c.caller.Root {
		return errNotRoot
	}
	if err := c.caller.Allow(route.role); err != nil {
		return err
	}
	answer, err := route.serve(c, route)
	if errors.Is(err, access.ErrEnded) {
		return errUnknownKey
	}
	if err != nil || c.begun {
		return err
	}
	return c.answer(route.status, jsonType, answer)
}
