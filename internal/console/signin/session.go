// Package signin signs browsers in to the console, by a one-time link or through OpenID Connect, and
// keeps their sessions in cookies. Package access issues and checks the passes behind both.
package signin

import (
	"cmp"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/mail"
	"github.com/allot/allot/internal/store"
)

const (
	// SessionCookie holds the token of a browser's session in one workspace.
	SessionCookie   = "allot_session"
	workspaceCookie = "allot_workspace"
	oidcCookie      = "allot_oidc"
)

// Service signs browsers in and out.
type Service struct {
	gate   access.Gate
	mailer *mail.Mailer
	oidc   OIDC
	log    *zap.Logger
	// provider is discovered at the first sign-in, so that Allot starts while the issuer is down.
	provider atomic.Pointer[oidc.Provider]
	// linkRate limits requests for a mailed link, which anyone can make.
	linkRate *rate.Limiter
	// linking is held from counting a person's mailed links to adding one.
	linking sync.Mutex
}

// New returns a Service. The mailer may be nil.
func New(gate access.Gate, mailer *mail.Mailer, provider OIDC, log *zap.Logger) *Service {
	return &Service{gate: gate, mailer: mailer, oidc: provider, log: log, linkRate: rate.NewLimiter(10, 100)}
}

// Resume returns the caller whose session a request carries, or access.ErrEnded.
func (s *Service) Resume(r *http.Request, ws store.Workspace) (access.Caller, error) {
	return s.gate.Resume(r.Context(), ws, Cookie(r, SessionCookie))
}

// Begin starts a session for a person who has proved that their mail address is theirs.
func (s *Service) Begin(w http.ResponseWriter, r *http.Request, ws store.Workspace, person engine.PersonView) error {
	token, err := s.gate.IssuePass(r.Context(), ws, provenPass(store.SessionPass, person), access.SessionLife)
	if err == nil {
		s.setSession(w, ws, token)
	}
	return err
}

// End ends a session, and removes its cookie.
func (s *Service) End(w http.ResponseWriter, r *http.Request, ws store.Workspace, session store.Pass) error {
	err := s.gate.Store.Credentials(ws).EndPass(r.Context(), session.Num)
	if err == nil {
		s.SetCookie(w, SessionCookie, "", home(ws), -time.Second)
	}
	return err
}

func (s *Service) setSession(w http.ResponseWriter, ws store.Workspace, token string) {
	s.SetCookie(w, SessionCookie, token, home(ws), access.SessionLife)
	s.SetCookie(w, workspaceCookie, ws.ID, "/", 365*24*time.Hour)
}

// LastWorkspace returns the id of the workspace that a browser last signed in to, or "default".
func LastWorkspace(r *http.Request) string { return cmp.Or(Cookie(r, workspaceCookie), "default") }

// Destination returns next if it is a page of the workspace, and otherwise the workspace's first page,
// so that a sign-in link cannot redirect to another site.
func Destination(ws store.Workspace, next string) string {
	address, _, _ := strings.Cut(next, "?")
	if strings.HasPrefix(address, home(ws)) && path.Clean(address) == address && !strings.Contains(address, `\`) {
		return next
	}
	return home(ws)
}

func home(ws store.Workspace) string { return "/w/" + ws.ID + "/" }

// Cookie returns the value of a request's cookie, or "" if it has none of that name.
func Cookie(r *http.Request, name string) string {
	cookie, _ := r.Cookie(name)
	return cmp.Or(cookie, &http.Cookie{}).Value
}

// SetCookie sets a cookie that scripts cannot read. A negative life removes it.
func (s *Service) SetCookie(w http.ResponseWriter, name, value, path string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: path, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.gate.PublicURL, "https:"),
	})
}
