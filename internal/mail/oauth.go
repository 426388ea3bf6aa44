package mail

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// microsoftScope asks for the application's permissions in Exchange Online.
const microsoftScope = "https://outlook.office365.com/.default"

// OAuth is an application that logs in with XOAUTH2, using tokens from the client credentials grant.
// The zero value means a login by password, or none.
type OAuth struct {
	TokenURL, ClientID, ClientSecret string
	// Scope is Microsoft 365's unless set.
	Scope string
}

// tokens keeps an access token until it is about to expire.
type tokens struct {
	config  clientcredentials.Config
	current atomic.Pointer[oauth2.Token]
}

// newTokens checks the settings for a login as user. It returns nil if there are none.
func newTokens(settings OAuth, user *url.Userinfo) (*tokens, error) {
	if settings == (OAuth{}) {
		return nil, nil
	}
	endpoint, err := url.Parse(settings.TokenURL)
	switch _, hasPassword := user.Password(); {
	case settings.TokenURL == "" || settings.ClientID == "" || settings.ClientSecret == "":
		return nil, errors.New("a login by OAuth needs all of ALLOT_SMTP_OAUTH_TOKEN_URL, ALLOT_SMTP_OAUTH_CLIENT_ID and ALLOT_SMTP_OAUTH_CLIENT_SECRET")
	case err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && (endpoint.Scheme != "http" || !isLoopback(endpoint)):
		return nil, errors.New("ALLOT_SMTP_OAUTH_TOKEN_URL must be an https address, since the client secret is sent to it")
	case user.Username() == "" || hasPassword:
		return nil, errors.New("for a login by OAuth, ALLOT_SMTP_URL must name the mailbox and no password, as in smtp://allot%40example.com@smtp.office365.com")
	}
	return &tokens{config: clientcredentials.Config{
		TokenURL: settings.TokenURL, ClientID: settings.ClientID, ClientSecret: settings.ClientSecret,
		Scopes: strings.Fields(cmp.Or(settings.Scope, microsoftScope)),
	}}, nil
}

// get makes a token source for each mail, since a source is tied to one context.
func (t *tokens) get(ctx context.Context) (string, error) {
	token, err := oauth2.ReuseTokenSource(t.current.Load(), t.config.TokenSource(ctx)).Token()
	if err != nil {
		return "", err
	}
	t.current.Store(token)
	return token.AccessToken, nil
}

// forget drops a token that the server refused. It may have been revoked, or lack a permission that
// has been granted since.
func (t *tokens) forget() { t.current.Store(nil) }
