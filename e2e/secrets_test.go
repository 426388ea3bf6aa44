package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

const studioSecret = "whsec_dGhlLXNlY3JldC1vZi10aGUtc3R1ZGlv"

// openStudioWithSecret starts an instance on which the studio's ALLOT_SECRET_TEST is studioSecret.
func openStudioWithSecret(t *testing.T, agent string) (emptyStudio, *harness.Allot) {
	a := harness.Dev(t, harness.Options{Env: []string{"ALLOT_WORKSPACE_FILM_STUDIO__SECRET_TEST=" + studioSecret}})
	made, err := a.Client().CreateWorkspace(t.Context(), "film-studio")
	require.NoError(t, err)
	return newEmptyStudio(t, a, made.ID, client.New(a.URL, made.Key), agent), a
}

func TestANewWorkspaceCannotUseTheSecretOfTheDefaultOne(t *testing.T) {
	t.Parallel()
	model := outboundtest.Start(t, answerLater)
	s := openEmptyStudio(t, harness.Shared(t), `kind: openai, model: small, prompt: Hello, secret_env: ALLOT_SECRET_TEST, url: "`+model.URL+`"`)
	s.requireReturned(s.needScript("ep1"), engine.HowFailed, "__SECRET_TEST is not set")
	assert.Empty(t, model.Received())
}
