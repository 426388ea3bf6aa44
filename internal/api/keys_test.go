package api_test

import (
	"encoding/hex"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/api/apitest"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store/storetest"
)

func TestARevokedKeyStopsAtOnceHereAndSoonElsewhere(t *testing.T) {
	t.Parallel()
	st := storetest.Open(t)
	here, _ := apitest.Serve(t, st)
	elsewhere, _ := apitest.Serve(t, st)
	key, err := here.CreateKey(t.Context(), client.NewKey{Role: "pipeline", Name: "tracker"})
	require.NoError(t, err)
	near, far := user{here.WithKey(key.Key), t}, user{elsewhere.WithKey(key.Key), t}
	assert.Equal(t, map[string]any{"workspace": "default", "role": "pipeline", "name": "tracker"}, near.want(200, "GET /v1/me", ""))
	far.want(200, "GET /v1/me", "")

	require.NoError(t, here.RevokeKey(t.Context(), key.ID))
	near.want(401, "GET /v1/me", "")
	require.Eventually(t, func() bool { _, err := far.Me(t.Context()); return err != nil }, patience, poll)
	far.want(401, "GET /v1/me", "")

	keys, err := here.Keys(t.Context())
	require.NoError(t, err)
	assert.NotZero(t, keys[0].RevokedAt)
	assert.Empty(t, keys[0].Key)
}

func TestNoSecretIsStored(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	root, _ := apitest.Serve(t, storetest.OpenAt(t, url))
	u := user{root, t}
	_, token, _ := strings.Cut(u.want(201, "POST /v1/sign-in-links", `{"role": "admin"}`, "Idempotency-Key", "a")["url"].(string), "token=")
	secrets := []string{
		apitest.RootKey, token,
		u.want(201, "POST /v1/keys", `{"role": "admin"}`, "Idempotency-Key", "b")["key"].(string),
		u.want(201, "POST /v1/workspaces", `{"id": "acme"}`, "Idempotency-Key", "c")["key"].(string),
	}

	var dump string
	require.NoError(t, storetest.Connect(t, url).QueryRow(t.Context(), `SELECT concat_ws(' ', (SELECT string_agg(k::text, ' ') FROM keys k),
		(SELECT string_agg(p::text, ' ') FROM passes p),
		(SELECT string_agg(r::text || encode(decode(result #>> '{}', 'base64'), 'hex'), ' ') FROM requests r))`).Scan(&dump))
	assert.Contains(t, dump, "admin")
	for _, secret := range secrets {
		assert.NotContains(t, dump, secret)
		assert.NotContains(t, dump, hex.EncodeToString([]byte(secret)))
	}
}

func TestEveryWriteCanBeRepeatedUnderItsKey(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	keyID := u.want(201, "POST /v1/keys", `{"role": "pipeline"}`)["id"].(string)
	for _, c := range []struct{ call, body, other string }{
		{"POST /v1/workspaces", `{"id": "acme"}`, `{"id": "other"}`},
		{"POST /v1/keys", `{"role": "member", "person": "asha"}`, `{"role": "admin"}`},
		{"POST /v1/sign-in-links", `{"role": "supervisor"}`, `{"role": "admin"}`},
		{"DELETE /v1/keys/" + keyID, "", ""},
		{"POST /v1/apply", `{"groups": ["vip"]}`, `{"groups": ["other"]}`},
		{"POST /v1/tickets", `{"id": "a", "type": "request", "group": "support", "fields": {"amount": 12345678901234567890.10, "b": [1]}}`, `{"id": "b", "type": "request"}`},
		{"POST /v1/tickets/batch", batchOf(3), batchOf(2)},
		{"PATCH /v1/tickets/a", `{"title": "one"}`, `{"title": null}`},
		{"PATCH /v1/people/ben", `{"attendance": {"2027-03-01": "present", "2027-03-02": "absent"}}`, `{"ready": true}`},
		{"POST /v1/tickets/a/stages/dub/activate", `{"input": {"b": 1, "a": 2}}`, ""},
		{"POST /v1/tickets/a/stages/dub/complete", "", `{"output": 1}`},
		{"POST /v1/tickets/a/override", `{"assignee": "ben"}`, `{"assignee": null}`},
		{"POST /v1/people/ben/release", "", `{"note": "again"}`},
		{"DELETE /v1/tickets/a", "", ""},
		{"DELETE /v1/rules/dub", "", ""},
	} {
		replies := make([]reply, 4)
		var group sync.WaitGroup
		for i := range replies[1:] {
			group.Go(func() { replies[i] = u.send(c.call, c.body, "Idempotency-Key", c.call) })
		}
		group.Wait()
		before := u.seq()
		replies[3] = u.send(c.call, c.body, "Idempotency-Key", c.call)
		require.Less(t, replies[0].StatusCode, 300, "%s: %s", c.call, replies[0].body)
		for _, repeat := range replies[1:] {
			assert.Equal(t, replies[0].StatusCode, repeat.StatusCode, c.call)
			assert.Equal(t, replies[0].body, repeat.body, c.call)
		}
		if c.other != c.body {
			assert.Contains(t, u.want(422, c.call, c.other, "Idempotency-Key", c.call)["detail"], "different request")
		}
		u.want(422, "POST /v1/tickets", `{"id": "z", "type": "request"}`, "Idempotency-Key", c.call)
		assert.Equal(t, before, u.seq(), c.call)
	}
	assert.Len(t, u.want(200, "GET /v1/keys", "")["keys"], 2)
	assert.Equal(t, []any{"acme", "default"}, u.want(200, "GET /v1/workspaces", "")["workspaces"])
}
