package validate

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

func TestAWebhookHasOneAddressAndKeysThatAgree(t *testing.T) {
	const address, secret = "https://example.com/T0/token", "ALLOT_SECRET_CHAT"
	propose := func(hook engine.Webhook) error {
		hook.ID = "chat"
		_, err := Propose(NewConfig(engine.Workspace{}), nil, engine.Apply{File: engine.Workspace{Webhooks: []engine.Webhook{hook}}})
		return err
	}
	require.NoError(t, propose(engine.Webhook{URLEnv: secret, Format: "Slack"}))
	require.NoError(t, propose(engine.Webhook{URL: address, Format: engine.FormatTeams}))
	require.NoError(t, propose(engine.Webhook{URLEnv: secret, SecretEnv: "ALLOT_SECRET_KEY"}))

	for want, hook := range map[string]engine.Webhook{
		"url: a webhook needs it":                {},
		"url_env: does not go with url":          {URL: address, URLEnv: secret},
		"url_env: must be the name":              {URLEnv: address},
		"format: unknown format":                 {URLEnv: secret, Format: "irc"},
		"secret_env: does not go with format":    {URL: address, Format: engine.FormatSlack, SecretEnv: secret},
		"secret_env: must name another variable": {URLEnv: secret, SecretEnv: secret},
	} {
		err := propose(hook)
		require.ErrorContains(t, err, "webhooks[0]."+want)
		assert.NotContains(t, err.Error(), "token")
	}
}
