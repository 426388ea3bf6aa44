package console

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/store"
)

// resume finds the visitor's session, or returns access.ErrEnded.
func (v *visit) resume() (err error) {
	v.Caller, err = v.gate().Resume(v.ctx(), v.workspace, v.cookie(sessionCookie))
	if _, met := v.known[v.Person]; err != nil || v.Person == "" || met {
		return err
	}
	return v.read(func(b *scheduler.Board) error {
		v.meet(b, v.Person)
		return nil
	})
}

// begin starts a session with what a pass allows, and leads on to the page that was asked for.
func (v *visit) begin(pass store.Pass, next string) error {
	pass.Kind = store.SessionPass
	token, err := v.gate().IssuePass(v.ctx(), v.workspace, pass, access.SessionLife)
	if err != nil {
		return err
	}
	return v.welcome(token, next)
}

// welcome gives the browser its session, and leads on to the page that was asked for.
func (v *visit) welcome(token, next string) error {
	v.setCookie(sessionCookie, token, v.url("/"), access.SessionLife)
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
	if err := v.Store.Credentials(v.workspace).EndPass(v.ctx(), v.Session.Num); err != nil {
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
