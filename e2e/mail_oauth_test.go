package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/mail/mailtest"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

func TestMailIsSentWithAnOAuthToken(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t, mailtest.Options{Token: "granted"})
	issuer := outboundtest.Start(t, outboundtest.Reply{
		Status: http.StatusOK, Header: map[string]string{"Content-Type": "application/json"},
		Body: `{"token_type": "Bearer", "expires_in": 3599, "access_token": "granted"}`,
	})
	s := openEmptyStudio(t, harness.Dev(t, harness.Options{Env: []string{
		"ALLOT_SMTP_URL=smtp://allot%40example.com@" + server.Address, "ALLOT_SMTP_OAUTH_TOKEN_URL=" + issuer.URL,
		"ALLOT_SMTP_OAUTH_CLIENT_ID=app", "ALLOT_SMTP_OAUTH_CLIENT_SECRET=secret", "ALLOT_SMTP_OAUTH_SCOPE=mail",
	}}), "")
	s.event(s.needScript("ep1"), engine.EventNotified)
	assert.Len(t, server.To(s.lead), 1)
	assert.Contains(t, string(issuer.Received()[0].Body), "scope=mail")
}
