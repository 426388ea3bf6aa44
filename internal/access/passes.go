package access

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
)

const (
	linkLife = 24 * time.Hour
	// SessionLife is how long a session of the console lasts.
	SessionLife = 14 * 24 * time.Hour
)

// Link signs one browser in. Opening it only shows a button, so a mail scanner does not spend it.
type Link struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
}

// NewLink returns a link that signs someone in with a role, as a person. A member needs a person,
// and the other roles may have one.
func (g Gate) NewLink(ctx context.Context, tx store.Tx, by Caller, role Role, person string) (_ Link, err error) {
	switch {
	case !slices.Contains([]Role{Member, Supervisor, Admin}, role):
		err = engine.Errorf(engine.Invalid, "role", "must be admin, supervisor or member, not %.100q", role)
	case person != "":
		person, err = g.storedID(ctx, by.Workspace, person)
	case role == Member:
		err = engine.Errorf(engine.Invalid, "person", "a member's link needs a person")
	}
	if err != nil {
		return Link{}, err
	}
	creds, err := g.lockAs(ctx, tx, by)
	if err != nil {
		return Link{}, err
	}
	pass := store.Pass{Kind: store.LinkPass, Role: string(role), Person: person, Key: cmp.Or(by.Key, by.Session.Key), Makers: by.Session.Makers}
	if maker := by.Session.Person; maker != "" && !slices.Contains(pass.Makers, maker) {
		pass.Makers = append(slices.Clip(pass.Makers), maker)
	}
	if person != "" {
		profile, err := activeProfile(ctx, creds, person)
		if err != nil {
			return Link{}, err
		}
		pass.Email = engine.Fold(profile.Email)
	}
	token, expires, err := creds.CreatePass(ctx, pass, linkLife)
	return Link{URL: g.LinkURL(by.Workspace, token), Expires: expires}, err
}

// LinkURL returns the address of a link's token. The token is in the query, which is never logged.
func (g Gate) LinkURL(workspace, token string) string {
	return strings.TrimSuffix(g.PublicURL, "/") + "/w/" + workspace + "/signin/link?token=" + token
}

// IssuePass stores a link or a session for someone who signs in by their address, and returns its
// token. It returns ErrEnded if they have left, or lost that address, since they were looked up.
func (g Gate) IssuePass(ctx context.Context, ws store.Workspace, pass store.Pass, life time.Duration) (token string, err error) {
	return g.issuePass(ctx, ws, life, func(store.Credentials) (store.Pass, error) { return pass, nil })
}

// SpendLink exchanges the token of a link for that of a session, or returns ErrEnded.
func (g Gate) SpendLink(ctx context.Context, ws store.Workspace, link string) (session string, err error) {
	// Anyone can send a token, so only a good one gets as far as the lock.
	if _, err := g.Pass(ctx, ws, store.LinkPass, link); err != nil {
		return "", err
	}
	return g.issuePass(ctx, ws, SessionLife, func(creds store.Credentials) (store.Pass, error) {
		pass, err := creds.SpendLink(ctx, link)
		pass.Kind = store.SessionPass
		return pass, ended(err)
	})
}

// issuePass stores the pass that prepare returns, with the credentials locked throughout.
func (g Gate) issuePass(ctx context.Context, ws store.Workspace, life time.Duration, prepare func(store.Credentials) (store.Pass, error)) (token string, err error) {
	err = g.Store.InTx(ctx, func(tx store.Tx) error {
		creds, err := tx.LockCredentials(ctx, ws)
		if err != nil {
			return err
		}
		pass, err := prepare(creds)
		if err == nil {
			err = checkPerson(ctx, creds, pass.Person, pass.Email)
		}
		if err == nil {
			token, _, err = creds.CreatePass(ctx, pass, life)
		}
		return err
	})
	return token, err
}

// Pass returns the link or the session of a token and leaves it as it is, or returns ErrEnded.
func (g Gate) Pass(ctx context.Context, ws store.Workspace, kind store.PassKind, token string) (store.Pass, error) {
	creds := g.Store.Credentials(ws)
	pass, err := creds.Pass(ctx, kind, token)
	if err != nil {
		return pass, ended(err)
	}
	return pass, checkPerson(ctx, creds, pass.Person, pass.Email)
}

// Resume returns the caller who has a session's token, or ErrEnded. Nothing is cached, so a change
// takes effect at once in every process.
func (g Gate) Resume(ctx context.Context, ws store.Workspace, token string) (Caller, error) {
	session, err := g.Pass(ctx, ws, store.SessionPass, token)
	if err != nil {
		return Caller{}, err
	}
	role := RoleOf(session)
	return Caller{Principal: Principal{Workspace: ws.ID, Role: role, Person: session.Person, Name: string(role)}, Session: session}, nil
}

// RoleOf returns the role that a link or a session has now.
func RoleOf(pass store.Pass) Role { return cmp.Or(Role(pass.Role), Role(pass.Granted), Member) }
