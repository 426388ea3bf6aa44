package agent

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

func TestAnAgentGetsOnlyItsOwnWorkspacesSecret(t *testing.T) {
	const defaults = "whsec_dGhlLWRlZmF1bHQtd29ya3NwYWNlcw=="
	t.Setenv("ALLOT_SECRET_DRAFTER", defaults)
	for _, kind := range []engine.AgentKind{engine.AgentOpenAI, engine.AgentWebhook} {
		server := outboundtest.Start(t, reply{Status: http.StatusAccepted})
		job := newJob(t, kind, server.URL)

		job.Workspace.ID = "newcomer"
		answer, err := caller.Call(t.Context(), job)
		require.NoError(t, err)
		require.Empty(t, server.Received())
		assert.Equal(t, "ALLOT_WORKSPACE_NEWCOMER__SECRET_DRAFTER is not set where Allot's worker runs", answer.Failure)

		for workspace, want := range map[string]string{"default": defaults, "studio": secret} {
			job.Workspace.ID = workspace
			_, err := caller.Call(t.Context(), job)
			require.NoError(t, err)
			got := server.Received()
			if last := got[len(got)-1]; kind == engine.AgentOpenAI {
				assert.Equal(t, "Bearer "+want, last.Header.Get("Authorization"))
			} else {
				last.RequireSigned(t, want)
			}
		}
	}
}
