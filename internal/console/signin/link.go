// Package signin makes the one-time links that open the console.
package signin

import (
	"context"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/store"
)

const linkLife = 24 * time.Hour

// Link signs one browser in. Opening it only shows a button, so a mail scanner does not spend it.
type Link struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
}

// NewLink returns a link that signs someone in with the principal's workspace, role and person.
// A member needs a person, and the other roles may have one. The caller checks who may ask.
func NewLink(ctx context.Context, st *store.Store, d *dispatch.Dispatcher, publicURL string, p access.Principal) (Link, error) {
	switch {
	case p.Role != access.Member && !p.Has(access.Supervisor):
		return Link{}, engine.Errorf(engine.Invalid, "role", "must be admin, supervisor or member, not %.100q", p.Role)
	case p.Role == access.Member && p.Person == "":
		return Link{}, engine.Errorf(engine.Invalid, "person", "a member's link needs a person")
	}
	ws, err := st.Workspace(ctx, p.Workspace)
	if err != nil {
		return Link{}, err
	}
	pass := store.Pass{Kind: store.LinkPass, Role: string(p.Role)}
	if p.Person != "" {
		err := d.Read(ctx, ws.ID, nil, func(b *engine.Board) error {
			person, err := b.Person(p.Person)
			if err == nil && !person.Active {
				return engine.Errorf(engine.Invalid, "person", "%q is not active, and cannot sign in", person.ID)
			}
			pass.Person, pass.Email = person.ID, engine.Fold(person.Email)
			return err
		})
		if err != nil {
			return Link{}, err
		}
	}
	token, expires, err := st.CreatePass(ctx, ws, pass, linkLife)
	if err != nil {
		return Link{}, err
	}
	return Link{URL: URL(publicURL, ws, token), Expires: expires}, nil
}

// URL returns the address of a link's token. The token is in the query, which is never logged.
func URL(publicURL string, ws store.Workspace, token string) string {
	return strings.TrimSuffix(publicURL, "/") + "/w/" + ws.ID + "/signin/link?token=" + token
}
