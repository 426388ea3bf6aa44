package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"go.uber.org/zap"
	"golang.org/x/oauth2"

	"github.com/allot/allot/engine"
)

// OIDC names an OpenID Connect provider. It is off without an Issuer.
// The redirect address to register there is the public URL followed by /oidc/callback.
type OIDC struct{ Issuer, ClientID, ClientSecret string }

const callbackPath = "/oidc/callback"

// provider is discovered at the first sign-in, so that Allot starts while the issuer is down.
type provider = atomic.Pointer[oidc.Provider]

func (v *visit) providerContext() context.Context {
	return oidc.ClientContext(v.ctx(), &http.Client{Timeout: 15 * time.Second})
}

func (v *visit) oauth() (*oauth2.Config, error) {
	if v.provider.Load() == nil {
		discovered, err := oidc.NewProvider(v.providerContext(), v.OIDC.Issuer)
		if err != nil {
			return nil, err
		}
		v.provider.Store(discovered)
	}
	return &oauth2.Config{
		ClientID: v.OIDC.ClientID, ClientSecret: v.OIDC.ClientSecret, Endpoint: v.provider.Load().Endpoint(),
		RedirectURL: v.PublicURL + callbackPath, Scopes: []string{oidc.ScopeOpenID, "email"},
	}, nil
}

// leaveForProvider keeps the attempt in a cookie, which ties the provider's answer to this browser.
func (v *visit) leaveForProvider() error {
	if v.OIDC.Issuer == "" {
		return v.notFound()
	}
	config, err := v.oauth()
	if err != nil {
		return v.providerFailed(err)
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	attempt := url.Values{
		"state": {state}, "nonce": {nonce}, "verifier": {verifier},
		"workspace": {v.workspace.ID}, "next": {v.inside(v.param("next"))},
	}
	v.setCookie(oidcCookie, attempt.Encode(), callbackPath, 10*time.Minute)
	return v.leave(config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), "")
}

func (v *visit) returnFromProvider() (err error) {
	attempt, _ := url.ParseQuery(v.cookie(oidcCookie))
	if v.OIDC.Issuer == "" || v.param("state") == "" || v.param("state") != attempt.Get("state") {
		return engine.Errorf(engine.Invalid, "", "this sign-in began in another browser or has expired; start again")
	}
	v.setCookie(oidcCookie, "", callbackPath, -time.Second)
	if v.workspace, err = v.Store.Workspace(v.ctx(), attempt.Get("workspace")); err != nil {
		return err
	}
	address, err := v.provenAddress(attempt)
	if err != nil {
		return v.providerFailed(err)
	}
	person, err := v.owner(v.ctx(), v.workspace, address)
	if err != nil {
		return v.providerFailed(err)
	}
	return v.begin(provenPass(person), attempt.Get("next"))
}

// provenAddress trades the code for an ID token, and returns the address that the provider vouches for.
func (v *visit) provenAddress(attempt url.Values) (string, error) {
	if denial := v.param("error"); denial != "" {
		return "", engine.Errorf(engine.Forbidden, "", "your provider did not sign you in: %.200s", cmp.Or(v.param("error_description"), denial))
	}
	config, err := v.oauth()
	if err != nil {
		return "", err
	}
	ctx := v.providerContext()
	token, err := config.Exchange(ctx, v.param("code"), oauth2.VerifierOption(attempt.Get("verifier")))
	if err != nil {
		return "", fmt.Errorf("exchange the code: %w", err)
	}
	raw, _ := token.Extra("id_token").(string)
	identity, err := v.provider.Load().Verifier(&oidc.Config{ClientID: v.OIDC.ClientID}).Verify(ctx, raw)
	if err != nil {
		return "", err
	}
	if identity.Nonce != attempt.Get("nonce") {
		return "", errors.New("the ID token is for another sign-in")
	}
	var claims addressClaims
	if err := identity.Claims(&claims); err != nil {
		return "", err
	}
	if (claims.Email == "" || !claims.verified()) && v.provider.Load().UserInfoEndpoint() != "" { // some providers say it only there
		// The address and its proof must come from the same answer.
		var fetched addressClaims
		info, err := v.provider.Load().UserInfo(ctx, oauth2.StaticTokenSource(token))
		if err == nil && info.Subject == identity.Subject && info.Claims(&fetched) == nil {
			claims = fetched
		}
	}
	if !claims.verified() {
		return "", engine.Errorf(engine.Forbidden, "",
			"your provider has not verified your mail address; it must send email_verified, or for Entra ID the optional claim xms_edov")
	}
	return claims.Email, nil
}

// addressClaims is what a provider says about a mail address.
type addressClaims struct {
	Email         string `json:"email"`
	EmailVerified any    `json:"email_verified"`
	// DomainVerified is what Entra ID sends in place of email_verified: the address's domain is
	// proven to belong to the account's tenant.
	DomainVerified any `json:"xms_edov"`
}

// verified needs at least one of the two claims, and no denial in the other. Some providers write
// a boolean as text.
func (c addressClaims) verified() bool {
	verified := false
	for _, claim := range []any{c.EmailVerified, c.DomainVerified} {
		switch claim {
		case nil:
		case true, "true", "True", "1":
			verified = true
		default:
			return false
		}
	}
	return verified
}

func (v *visit) providerFailed(err error) error {
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		return v.renderAs(failures[refusal.Code].status, v.signInPage(sentence(refusal.Message)))
	}
	v.Log.Warn("single sign-on failed", zap.Error(err))
	return v.renderAs(http.StatusBadGateway, v.signInPage("Single sign-on failed. The server's log says why."))
}
