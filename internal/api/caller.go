package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/dispatch"
)

var (
	errUnknownKey = unauthorized("the key is unknown or revoked")
	errNotRoot    = engine.Errorf(engine.Forbidden, "", "this needs the root key")
)

func (c *call) authenticate() error {
	scheme, secret, _ := strings.Cut(c.r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return unauthorized("send a key, as in: Bearer KEY")
	}
	c.secret = strings.TrimSpace(secret)
	who, err := c.keyring.LookUp(c.r.Context(), c.secret)
	if errors.Is(err, access.ErrEnded) {
		return errUnknownKey
	}
	c.caller = who
	return err
}

// request returns the command as the caller sends it, or refuses it. It checks the key again, since
// a client can hold back a body until after its key has been revoked.
func (c *call) request(cmd engine.Command) (dispatch.Request, error) {
	if err := c.authenticate(); err != nil {
		return dispatch.Request{}, err
	}
	return c.caller.Request(cmd)
}

// RootOnly returns a handler that passes on the requests that carry the root key, and refuses the rest.
func (a *API) RootOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{API: a, w: w, r: r}
		defer c.release()
		switch err := c.authenticate(); {
		case err != nil:
			c.fail(err)
		case !c.caller.Root:
			c.fail(errNotRoot)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
