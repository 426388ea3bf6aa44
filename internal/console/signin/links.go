package signin

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

const (
	// MailedLinkLife is how long a mailed link works.
	MailedLinkLife = 15 * time.Minute
	// MostMailedLinks is how many unspent links one person is mailed, so that a stranger cannot flood them.
	MostMailedLinks = 3
	// passesCounted is how many of a person's passes are searched for mailed links.
	passesCounted = 50
)

// SpendLink exchanges the token of a link for a session, or returns access.ErrEnded.
func (s *Service) SpendLink(w http.ResponseWriter, r *http.Request, ws store.Workspace, token string) error {
	session, err := s.gate.SpendLink(r.Context(), ws, token)
	if err == nil {
		s.setSession(w, ws, session)
	}
	return err
}

// CanMail reports whether links can be mailed.
func (s *Service) CanMail() bool { return s.mailer != nil && s.mailer.Enabled() }

// RequestLink runs SendLink in the background, so that neither the response nor its speed tells a
// stranger who works here.
func (s *Service) RequestLink(ctx context.Context, ws store.Workspace, address, next string) error {
	if !s.linkRate.Allow() {
		return engine.Errorf(engine.Unavailable, "", "too many people are asking for links; try again in a minute")
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		if err := s.SendLink(ctx, ws, address, next); err != nil && engine.CodeOf(err) != engine.Forbidden {
			s.log.Warn("a sign-in link was not mailed", zap.String("workspace", ws.ID), zap.Error(err))
		}
	}()
	return nil
}

// SendLink mails the person who has an address a link that signs them in and leads to the page next.
func (s *Service) SendLink(ctx context.Context, ws store.Workspace, address, next string) error {
	person, err := s.owner(ctx, ws, address)
	if err != nil {
		return err
	}
	token, err := s.issueLink(ctx, ws, person)
	if err != nil {
		return err
	}
	return s.mailer.Send(ctx, person.Email, "Sign in to Allot", fmt.Sprintf(
		"Open this link to sign in to the workspace %s:\n\n%s&next=%s\n\nIt works once, within %.0f minutes. If you did not ask for it, ignore this mail.\n",
		ws.ID, s.gate.LinkURL(ws.ID, token), url.QueryEscape(Destination(ws, next)), MailedLinkLife.Minutes()))
}

func (s *Service) issueLink(ctx context.Context, ws store.Workspace, person engine.PersonView) (string, error) {
	s.linking.Lock()
	defer s.linking.Unlock()
	passes, err := s.gate.Store.Passes(ctx, ws, person.ID, passesCounted)
	if err != nil {
		return "", err
	}
	mailed := slices.DeleteFunc(passes, func(p store.Pass) bool { return p.Kind != store.LinkPass || p.Role != "" })
	if len(mailed) >= MostMailedLinks {
		return "", fmt.Errorf("%s has %d unspent links already", person.ID, len(mailed))
	}
	return s.gate.IssuePass(ctx, ws, provenPass(store.LinkPass, person), MailedLinkLife)
}

// provenPass is the pass of someone who shows that an address is theirs. It names no role, so they
// are a member unless an admin has granted more.
func provenPass(kind store.PassKind, person engine.PersonView) store.Pass {
	return store.Pass{Kind: kind, Person: person.ID, Email: engine.Fold(person.Email)}
}

// owner returns the one active person who has an address.
func (s *Service) owner(ctx context.Context, ws store.Workspace, address string) (engine.PersonView, error) {
	var owners []engine.PersonView
	folded := engine.Fold(address)
	err := s.gate.Dispatcher.Read(ctx, ws.ID, nil, func(b *scheduler.Board) error {
		for person := range b.People() {
			if person.Active && folded != "" && engine.Fold(person.Email) == folded {
				owners = append(owners, person)
			}
		}
		return nil
	})
	switch {
	case err != nil:
	case len(owners) == 0:
		err = engine.Errorf(engine.Forbidden, "", "no active person in this workspace has the address %.200q", address)
	case len(owners) > 1:
		err = engine.Errorf(engine.Conflict, "", "%d people in this workspace have the address %q, so it cannot sign in", len(owners), address)
	default:
		return owners[0], nil
	}
	return engine.PersonView{}, err
}
