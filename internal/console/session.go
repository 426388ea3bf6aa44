package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/store"
)

const sessionLife = 14 * 24 * time.Hour

var errSignedOut = errors.New("not signed in")

// resume finds the visitor's session. It looks at their person and their grant on every request,
// so that a change to either takes effect at once.
func (v *visit) resume() error {
	session, err := v.Store.Pass(v.ctx(), v.workspace, store.SessionPass, v.cookie(sessionCookie))
	if err == nil {
		err = v.checkPerson(session)
	}
	if errors.Is(err, store.ErrNoPass) {
		return errSignedOut
	}
	if err != nil {
		return err
	}
	v.session = session
	v.Principal = access.Principal{Workspace: v.workspace.ID, Role: roleOf(session), Person: session.Person, Name: string(roleOf(session))}
	return nil
}

func roleOf(pass store.Pass) access.Role {
	return cmp.Or(access.Role(pass.Role), access.Role(pass.Granted), access.Member)
}

// checkPerson ends a pass whose person has left, or no longer has the address that they had then.
func (v *visit) checkPerson(pass store.Pass) error {
	if pass.Person == "" {
		return nil
	}
	err := v.read(func(b *engine.Board) error {
		v.meet(b, pass.Person)
		return nil
	})
	if person := v.known[pass.Person]; err != nil || person.Active && (pass.Email == "" || pass.Email == engine.Fold(person.Email)) {
		return err
	}
	return cmp.Or(v.Store.EndPass(v.ctx(), v.workspace, pass.Num), store.ErrNoPass)
}

// begin starts a session with what a pass allows, and leads on to the page that was asked for.
func (v *visit) begin(pass store.Pass, next string) error {
	pass.Kind = store.SessionPass
	token, _, err := v.Store.CreatePass(v.ctx(), v.workspace, pass, sessionLife)
	if err != nil {
		return err
	}
	v.setCookie(sessionCookie, token, v.url("/"), sessionLife)
	v.setCookie(workspaceCookie, v.workspace.ID, "/", 365*24*time.Hour)
	return v.leave(v.inside(next), "")
}

// inside returns next if it is a page of this workspace, and otherwise its first page.
func (v *visit) inside(next string) string {
	address, _, _ := strings.Cut(next, "?")
	if strings.HasPrefix(address, v.url("/")) && path.Clean(address) == address && !strings.Contains(address, `\`) {
		return next
	}
	return v.url("/")
}

func (v *visit) signOut() error {
	if err := v.Store.EndPass(v.ctx(), v.workspace, v.session.Num); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", v.url("/"), -time.Second)
	return v.leave(v.url("/signin"), "")
}

// enter leads from / to the workspace that the browser last signed in to.
func enter(w http.ResponseWriter, r *http.Request) {
	workspace := "default"
	if cookie, err := r.Cookie(workspaceCookie); err == nil && cookie.Value != "" {
		workspace = cookie.Value
	}
	http.Redirect(w, r, "/w/"+url.PathEscape(workspace)+"/", http.StatusSeeOther)
}

func (v *visit) home() error {
	if v.Has(access.Supervisor) {
		return v.leave(v.url("/floor"), "")
	}
	return v.leave(v.url("/work"), "")
}
