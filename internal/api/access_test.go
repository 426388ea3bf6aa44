package api_test

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api/apitest"
)

// revokeOwnKey revokes the only key of a new workspace, and returns the workspace's id.
func (u user) revokeOwnKey() string {
	workspace := u.want(200, "GET /v1/me", "")["workspace"].(string)
	u.want(204, "DELETE /v1/keys/"+column(u.want(200, "GET /v1/keys", "")["keys"], "id")[0].(string), "")
	return workspace
}

func TestAKeyEndsWithItsPerson(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]struct{ call, body string }{
		"patch":  {"PATCH /v1/people/BEN", `{"active": false}`},
		"delete": {"DELETE /v1/people/BEN", ""},
		"apply":  {"POST /v1/apply", `{"people": [{"id": "Ben", "active": false}]}`},
		"prune":  {"POST /v1/apply?prune=true", `{"people": [{"id": "asha"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			admin := user{apitest.Start(t), t}
			admin.want(200, "POST /v1/apply", `{"people": [{"id": "asha"}, {"id": "ben"}]}`)
			asha, ben := admin.as(client.NewKey{Role: "member", Person: "asha"}), admin.as(client.NewKey{Role: "supervisor", Person: "bEN"})
			stream := ben.open("GET /v1/events", nil, "Accept", "text/event-stream") //nolint:bodyclose // open does
			require.Equal(t, http.StatusOK, stream.StatusCode)

			require.Less(t, admin.send(leave.call, leave.body).StatusCode, 300)
			ben.want(401, "PATCH /v1/people/ben", `{"active": true}`)
			admin.want(422, "POST /v1/keys", `{"role": "member", "person": "ben"}`)
			admin.want(200, "POST /v1/apply", `{"people": [{"id": "ben", "active": true}]}`)
			ben.want(401, "GET /v1/me", "")
			_, err := io.ReadAll(stream.Body)
			require.NoError(t, err, "the stream ends")

			asha.want(200, "GET /v1/me", "")
			keys, err := admin.Keys(t.Context())
			require.NoError(t, err)
			assert.Zero(t, keys[0].RevokedAt)
			assert.NotZero(t, keys[1].RevokedAt)
			admin.as(client.NewKey{Role: "member", Person: "ben"}).want(200, "GET /v1/me", "")
		})
	}
}

func TestABodyThatArrivesAfterItsKeyEndedIsRefused(t *testing.T) {
	t.Parallel()
	admin := newHelpdesk(t)
	for _, c := range []struct{ method, path, body string }{
		{http.MethodPatch, "/v1/people/ben", `{"active": true}`},
		{http.MethodPost, "/v1/keys", `{"role": "admin"}`},
		{http.MethodPost, "/v1/sign-in-links", `{"role": "admin"}`},
	} {
		admin.want(200, "PATCH /v1/people/ben", `{"active": true}`)
		ben := admin.as(client.NewKey{Role: "admin", Person: "ben"})
		// The server asks for the body once it has accepted the key.
		accepted, answered := make(chan struct{}), make(chan int)
		body, sender := io.Pipe()
		ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(accepted) }})
		request, err := http.NewRequestWithContext(ctx, c.method, ben.URL+c.path, body)
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + ben.Key}, "Expect": {"100-continue"}}
		go func() {
			defer close(answered)
			if response, err := http.DefaultClient.Do(request); assert.NoError(t, err) {
				_ = response.Body.Close()
				answered <- response.StatusCode
			}
		}()
		<-accepted
		admin.want(200, "PATCH /v1/people/ben", `{"active": false}`)
		_, err = io.WriteString(sender, c.body)
		require.NoError(t, err)
		require.NoError(t, sender.Close())
		assert.Equal(t, http.StatusUnauthorized, <-answered, c.path)
	}
}

func TestTheRootKeyRecoversOnlyAWorkspaceWithNoAdminKey(t *testing.T) {
	t.Parallel()
	root := user{apitest.Start(t), t}
	admin := root.newWorkspace()
	recovery := "POST /v1/workspaces/" + admin.revokeOwnKey() + "/recover"
	admin.want(401, "GET /v1/keys", "")

	admin = user{root.WithKey(root.want(201, recovery, "")["key"].(string)), t}
	assert.Len(t, admin.want(200, "GET /v1/keys", "")["keys"], 2)
	assert.Contains(t, root.want(409, recovery, "")["detail"], "still has an admin key")
	root.want(404, "POST /v1/workspaces/none/recover", "")
}

func TestAMemberSeesNoColleaguesLoadAbsenceOrSkills(t *testing.T) {
	t.Parallel()
	admin := newHelpdesk(t)
	admin.want(200, "POST /v1/apply", `{"people": [{"id": "ben", "groups": ["support"]}, {"id": "chen", "groups": ["support"]}],
		"rules": [{"id": "support", "type": "request", "groups": ["support"], "statuses": ["new"], "require_online": true, "exclude": ["chen"]}]}`)
	admin.want(201, "POST /v1/tickets", `{"id": "t1", "type": "request", "group": "support"}`)
	admin.want(200, "POST /v1/tickets/t1/override", `{"assignee": "ben"}`)
	asha, pipeline := admin.as(client.NewKey{Role: "member", Person: "asha"}), admin.as(client.NewKey{Role: "pipeline"})

	whole, err := pipeline.Explain(t.Context(), engine.Ref{Ticket: "t1"})
	require.NoError(t, err)
	require.Len(t, whole.Rules[0].People, 3)
	own, err := asha.Explain(t.Context(), engine.Ref{Ticket: "t1"})
	require.NoError(t, err)
	assert.Equal(t, []engine.Verdict{{Person: "asha", Cap: 5}}, own.Rules[0].People)
	assert.Equal(t, whole.Rules[0].Filters, own.Rules[0].Filters, "the counts stay")

	for call, hidden := range map[string]string{
		"GET /v1/tickets/t1/timeline":  `"overridden"`,
		"GET /v1/events":               `"overridden"`,
		"GET /v1/events?kinds=applied": `"chen"`,
		"GET /v1/config":               `"chen"`,
	} {
		assert.NotContains(t, asha.send(call, "").body, hidden, call)
		assert.Contains(t, pipeline.send(call, "").body, hidden, call)
	}
}
