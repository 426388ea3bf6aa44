package mail

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/mail/mailtest"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

var asJSON = map[string]string{"Content-Type": "application/json"}

func issued(token string, seconds int) outboundtest.Reply {
	return outboundtest.Reply{Status: http.StatusOK, Header: asJSON, Body: fmt.Sprintf(`{"token_type":"Bearer","expires_in":%d,"access_token":%q}`, seconds, token)}
}

// withOAuth returns a mailer, and its server that takes only the token "good".
func withOAuth(t *testing.T, tokenURL string) (*Mailer, *mailtest.Server) {
	server := mailtest.Start(t, mailtest.Options{Token: "good"})
	m, err := New(Config{SMTPURL: "smtp://allot%40example.com@" + server.Address, OAuth: OAuth{TokenURL: tokenURL, ClientID: "app", ClientSecret: "hunter2"}})
	require.NoError(t, err)
	return m, server
}

func TestATokenIsKeptUntilItExpiresOrIsRefused(t *testing.T) {
	issuer := outboundtest.Start(t, issued("revoked", 3599), issued("good", 1), issued("good", 3599))
	m, server := withOAuth(t, issuer.URL)
	err := m.Send(t.Context(), lead, "s", "t")
	require.ErrorContains(t, err, "535")
	assert.False(t, outbound.IsPermanent(err))
	for range 4 {
		require.NoError(t, m.Send(t.Context(), lead, "s", "t"))
	}
	assert.Len(t, server.To(lead), 4)
	require.Len(t, issuer.Received(), 3)

	asked := issuer.Received()[0]
	form, err := url.ParseQuery(string(asked.Body))
	require.NoError(t, err)
	assert.Equal(t, url.Values{"grant_type": {"client_credentials"}, "scope": {"https://outlook.office365.com/.default"}}, form)
	id, secret, _ := (&http.Request{Header: asked.Header}).BasicAuth()
	assert.Equal(t, "app hunter2", id+" "+secret)
}

func TestMailWaitsForAToken(t *testing.T) {
	issuer := outboundtest.Start(t, outboundtest.Reply{
		Status: http.StatusUnauthorized, Header: asJSON, Body: `{"error":"invalid_client","error_description":"AADSTS7000215: Invalid client secret provided."}`,
	})
	m, _ := withOAuth(t, issuer.URL)
	err := m.Send(t.Context(), lead, "s", "t")
	require.ErrorContains(t, err, "AADSTS7000215")
	assert.False(t, outbound.IsPermanent(err))

	ctx, cancel := context.WithCancel(t.Context())
	m, _ = withOAuth(t, outboundtest.Silent(t, cancel))
	require.ErrorContains(t, m.Send(ctx, lead, "s", "t"), "context canceled")
}

func TestIncompleteOAuthSettingsAreRefused(t *testing.T) {
	const mailbox = "smtp://allot%40example.com@mail.example.com"
	good := OAuth{TokenURL: "https://id.example.com/token", ClientID: "app", ClientSecret: "hunter2"}
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{SMTPURL: mailbox, OAuth: OAuth{ClientID: "app"}}, "needs all of"},
		{Config{SMTPURL: mailbox, OAuth: OAuth{TokenURL: "http://id.example.com", ClientID: "app", ClientSecret: "hunter2"}}, "must be an https address"},
		{Config{SMTPURL: "smtp://mail.example.com", OAuth: good}, "must name the mailbox"},
		{Config{SMTPURL: "smtp://allot:hunter2@mail.example.com", OAuth: good}, "and no password"},
		{Config{SMTPURL: mailbox + "?starttls=off", OAuth: good}, "unencrypted"},
		{Config{OAuth: good}, "ALLOT_SMTP_URL"},
	} {
		_, err := New(c.config)
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
