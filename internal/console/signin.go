package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/store"
)

const (
	mailedLinkLife = 15 * time.Minute
	// mostMailedLinks is how many unspent links one person is mailed, so that a stranger cannot flood them.
	mostMailedLinks = 3
)

func (v *visit) canMail() bool { return v.Mail != nil && v.Mail.Enabled() }

func (v *visit) signIn() error { return v.render(v.signInPage("")) }

// showLink only looks, since mail scanners and chat previews open links too.
func (v *visit) showLink() error {
	pass, err := v.gate().Pass(v.ctx(), v.workspace, store.LinkPass, v.param("token"))
	if err != nil {
		return v.deadLink(err)
	}
	return v.render(v.linkPage(pass))
}

func (v *visit) spendLink() error {
	session, err := v.gate().SpendLink(v.ctx(), v.workspace, v.param("token"))
	if err != nil {
		return v.deadLink(err)
	}
	return v.welcome(session, v.param("next"))
}

// deadLink lets in a browser that has a session anyway, as it has when it spent the link itself.
func (v *visit) deadLink(err error) error {
	switch {
	case !errors.Is(err, access.ErrEnded):
		return err
	case v.resume() == nil:
		return v.leave(v.inside(v.param("next")), "That link no longer works, but you are still signed in.")
	}
	return v.renderAs(http.StatusGone, v.signInPage("That link has been used or has expired."))
}

// mailLink answers before it looks the address up, so that neither the answer nor its speed tells a
// stranger who works here.
func (v *visit) mailLink() error {
	switch {
	case !v.canMail():
		return v.notFound()
	case !v.strangers.Allow():
		return engine.Errorf(engine.Unavailable, "", "too many people are asking for links; try again in a minute")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.ctx()), time.Minute)
	address, next := v.param("email"), v.inside(v.param("next"))
	go func() {
		defer cancel()
		if err := v.sendLink(ctx, v.workspace, address, next); err != nil && engine.CodeOf(err) != engine.Forbidden {
			v.Log.Warn("a sign-in link was not mailed", zap.String("workspace", v.workspace.ID), zap.Error(err))
		}
	}()
	return v.render(v.mailedPage(address))
}

func (c *console) sendLink(ctx context.Context, ws store.Workspace, address, next string) error {
	person, err := c.owner(ctx, ws, address)
	if err != nil {
		return err
	}
	token, err := c.anotherLink(ctx, ws, person)
	if err != nil {
		return err
	}
	return c.Mail.Send(ctx, person.Email, "Sign in to Allot", fmt.Sprintf(
		"Open this link to sign in to the workspace %s:\n\n%s&next=%s\n\nIt works once, within %.0f minutes. If you did not ask for it, ignore this mail.\n",
		ws.ID, c.gate().LinkURL(ws.ID, token), url.QueryEscape(next), mailedLinkLife.Minutes()))
}

func (c *console) anotherLink(ctx context.Context, ws store.Workspace, person engine.PersonView) (string, error) {
	c.linking.Lock()
	defer c.linking.Unlock()
	passes, err := c.Store.Passes(ctx, ws, person.ID, pageSize)
	if err != nil {
		return "", err
	}
	mailed := slices.DeleteFunc(passes, func(p store.Pass) bool { return p.Kind != store.LinkPass || p.Role != "" })
	if len(mailed) >= mostMailedLinks {
		return "", fmt.Errorf("%s has %d unspent links already", person.ID, len(mailed))
	}
	return c.gate().IssuePass(ctx, ws, provenPass(person), mailedLinkLife)
}

// provenPass is the pass of someone who shows that an address is theirs. It names no role, so they
// are a member unless an admin has granted more.
func provenPass(person engine.PersonView) store.Pass {
	return store.Pass{Kind: store.LinkPass, Person: person.ID, Email: engine.Fold(person.Email)}
}

// owner returns the one active person who has an address.
func (c *console) owner(ctx context.Context, ws store.Workspace, address string) (engine.PersonView, error) {
	var owners []engine.PersonView
	folded := engine.Fold(address)
	err := c.Dispatcher.Read(ctx, ws.ID, nil, func(b *scheduler.Board) error {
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
