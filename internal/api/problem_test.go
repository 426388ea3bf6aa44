package api_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api/apitest"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store/storetest"
)

func TestEveryRefusalIsAProblemThatNamesItsCause(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	u.want(201, "POST /v1/tickets", `{"id": "t1", "type": "request"}`)
	before := u.seq()
	for _, c := range []struct {
		call, body    string
		status        int
		field, detail string
		headers       []string
	}{
		{"GET /v1/me", "", 401, "Authorization", "Bearer KEY", []string{"Authorization", ""}},
		{"GET /v1/me", "", 401, "Authorization", "unknown or revoked", []string{"Authorization", "Bearer wrong"}},
		{"GET /v1/nothing", "", 404, "", "/openapi.json", nil},
		{"GET /v1/tickets/", "", 404, "", "no call", nil},
		{"GET /v1/tickets/t9", "", 404, "", "t9", nil},
		{"GET /v1/tickets/t9/stages", "", 404, "", "t9", nil},
		{"GET /v1/people/ahsa/items", "", 404, "", "asha", nil},
		{"DELETE /v1/rules/suport", "", 404, "", "support", nil},
		{"PUT /v1/tickets/t1", "", 405, "", "PATCH, GET, DELETE", nil},
		{"POST /openapi.json", "", 405, "", "GET", nil},
		{"GET /v1/tickets/a%00b", "", 400, "path", "printable", nil},
		{"GET /v1/tickets/%ff", "", 400, "path", "UTF-8", nil},
		{"GET /v1/tickets?limit=0", "", 400, "limit", ">= 1", nil},
		{"GET /v1/tickets?limit=ten", "", 400, "limit", "whole number", nil},
		{"GET /v1/tickets?limit=1&limit=2", "", 400, "limit", "twice", nil},
		{"GET /v1/tickets?state=shut", "", 400, "state", "open, closed, all", nil},
		{"GET /v1/tickets?after=%00", "", 400, "after", "printable", nil},
		{"GET /v1/tickets?group=suport", "", 422, "group", `"support"`, nil},
		{"GET /v1/tickets?assignee=ahsa", "", 422, "assignee", "asha", nil},
		{"GET /v1/events?kinds=created,asigned", "", 422, "kinds", `"assigned"`, nil},
		{"GET /v1/events", "", 422, "Last-Event-ID", "seq", []string{"Accept", "text/event-stream", "Last-Event-ID", "x"}},
		{"POST /v1/apply?dryrun=true", `{"groups": ["x"]}`, 400, "query", `"dry_run"`, nil},
		{"POST /v1/apply?dry_run", `{"groups": ["x"]}`, 400, "dry_run", "true or false", nil},
		{"POST /v1/apply?prune=true", "", 422, "prune", "remove everything", nil},
		{"POST /v1/apply", `{"rules": [{"id": "r", "max_actve": 1}]}`, 422, "rules[0].max_actve", "max_active", nil},
		{"POST /v1/tickets", "", 422, "id", "", nil},
		{"POST /v1/tickets", `{"id": "a",`, 400, "", "not valid JSON", nil},
		{"POST /v1/tickets", `{"id": "a"} {}`, 400, "", "not valid JSON", nil},
		{"POST /v1/tickets", `{"id": 7}`, 422, "id", "text", nil},
		{"POST /v1/tickets", `{"id": "a", "type": "reqest"}`, 422, "type", `"request"`, nil},
		{"POST /v1/tickets", `{"id": "a", "type": "request", "title": "a\u0000"}`, 422, "title", "NUL", nil},
		{"POST /v1/tickets", `{"id": "a", "type": "request"}`, 422, "Idempotency-Key", "limit", []string{"Idempotency-Key", strings.Repeat("k", 256)}},
		{"POST /v1/tickets", `{"id": "a", "type": "request", "title": "` + strings.Repeat("x", engine.MaxTicketBytes+1) + `"}`, 413, "", "64 KiB", nil},
		{"POST /v1/tickets/batch", `{}`, 422, "tickets", "missing", nil},
		{"POST /v1/tickets/batch", `{"partial": true, "tickets": [` + strings.Repeat("{},", engine.MaxBatch) + `{}]}`, 413, "tickets", "10000", nil},
		{"PATCH /v1/tickets/t1", `{"id": "t2"}`, 422, "id", "path", nil},
		{"DELETE /v1/tickets/t1?version=-1", "", 422, "version", "whole number", nil},
		{"POST /v1/tickets/t1/override", `{"note": "to whom?"}`, 422, "assignee", "null", nil},
		{"POST /v1/tickets/t1/override", `{"assignee": " "}`, 422, "assignee", "null", nil},
		{"POST /v1/tickets/t1/accept", "", 422, "person", "missing", nil},
		{"POST /v1/keys", `{"role": "boss"}`, 422, "role", "supervisor", nil},
		{"POST /v1/keys", `{"role": "member"}`, 422, "person", "missing", nil},
		{"POST /v1/keys", `{"role": "member", "person": "ahsa"}`, 422, "person", "asha", nil},
		{"POST /v1/keys", `{"role": "admin", "name": "System"}`, 422, "name", "by itself", nil},
		{"POST /v1/workspaces", `{"id": "a/b"}`, 422, "id", "letters", nil},
		{"POST /v1/workspaces", `{"id": "Default"}`, 409, "id", "exists", nil},
	} {
		got := u.send(c.call, c.body, c.headers...)
		var problem client.Problem
		require.NoError(t, json.Unmarshal([]byte(got.body), &problem), c.call)
		assert.Equal(t, "application/problem+json", got.Header.Get("Content-Type"), c.call)
		assert.Equal(t, [2]int{c.status, c.status}, [2]int{got.StatusCode, problem.Status}, "%s: %s", c.call, got.body)
		assert.Contains(t, problem.Detail, c.detail, c.call)
		if c.field != "" {
			assert.Equal(t, c.field, problem.Field, c.call)
		}
	}
	assert.Equal(t, before, u.seq())
}

func TestABodyIsJSONHoweverItIsSent(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	u.want(201, "POST /v1/tickets", "\uFEFF{\"id\": \"marked\",\r\n\"type\": \"request\"}\r\n", "Content-Type", "application/x-www-form-urlencoded")
	u.want(200, "POST /v1/people/asha/heartbeat", "{}")

	// A reader of unknown length is sent in chunks.
	assert.Equal(t, 200, u.open("POST /v1/tickets/batch", io.MultiReader(strings.NewReader(batchOf(500)))).StatusCode) //nolint:bodyclose // open does
	u.want(200, "GET /v1/tickets/t499", "")
	assert.Equal(t, 413, u.open("POST /v1/tickets", io.MultiReader(strings.NewReader(strings.Repeat(" ", 2<<20+1)))).StatusCode) //nolint:bodyclose // open does
}

// announce sends the head of a batch of that length, and none of its body.
func announce(u user, length int) net.Conn {
	conn, err := new(net.Dialer).DialContext(u.t.Context(), "tcp", strings.TrimPrefix(u.URL, "http://"))
	require.NoError(u.t, err)
	u.t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /v1/tickets/batch HTTP/1.1\r\nHost: allot\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", u.Key, length)
	require.NoError(u.t, err)
	return conn
}

func headOf(t *testing.T, conn net.Conn) (status int, retryAfter string) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, response.Header.Get("Retry-After")
}

func TestBulkBodiesAreRefusedUnreadAndLeaveRoomForSmallOnes(t *testing.T) {
	t.Parallel()
	u, server := helpdeskOn(t, storetest.Open(t))
	status, _ := headOf(t, announce(u, engine.MaxRequestBytes+1))
	assert.Equal(t, 413, status)

	eager := announce(u, engine.MaxRequestBytes+1)
	_, err := eager.Write(make([]byte, engine.MaxRequestBytes+1))
	require.NoError(t, err, "a client that sends all before it reads must get the answer too")
	status, _ = headOf(t, eager)
	assert.Equal(t, 413, status)

	stalled := []net.Conn{announce(u, engine.MaxRequestBytes), announce(u, engine.MaxRequestBytes), announce(u, engine.MaxRequestBytes)}
	require.Eventually(t, func() bool { return server.BudgetTaken() > 3*engine.MaxRequestBytes }, patience, poll)
	status, retryAfter := headOf(t, announce(u, engine.MaxRequestBytes))
	assert.Equal(t, 503, status)
	assert.Equal(t, "1", retryAfter)
	u.want(201, "POST /v1/tickets", `{"id": "small", "type": "request"}`)

	for _, conn := range stalled {
		require.NoError(t, conn.Close())
	}
	require.Eventually(t, func() bool { return server.BudgetTaken() == 0 }, patience, poll)
}

func TestAPanicInTheEngineIsAnInternalError(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	u, _ := helpdeskOn(t, storetest.OpenAt(t, url))
	u.want(201, "POST /v1/tickets", `{"id": "bad", "type": "request", "status": "resolved"}`)
	storetest.Exec(t, url, `UPDATE items SET body = NULL`)

	for call, body := range map[string]string{
		"PATCH /v1/tickets/bad":               `{"title": "x"}`,
		"POST /v1/tickets/batch?dry_run=true": `{"tickets": [{"id": "bad", "title": "x"}]}`,
	} {
		assert.Equal(t, map[string]any{
			"title": "Internal Server Error", "status": 500.0,
			"detail": "internal error; nothing was changed, and the server's log has the cause",
		}, u.want(500, call, body))
	}
	u.want(201, "POST /v1/tickets", `{"id": "good", "type": "request"}`)
}

func TestWithoutItsDatabaseItAsksForARetry(t *testing.T) {
	t.Parallel()
	st := storetest.Open(t)
	root, _ := apitest.Serve(t, st)
	st.Close()
	for _, key := range []string{apitest.RootKey, "allot_any"} {
		for _, call := range []string{"POST /v1/tickets", "GET /v1/events", "GET /v1/keys"} {
			got := user{root.WithKey(key), t}.send(call, "")
			assert.Equal(t, 503, got.StatusCode, call)
			assert.Equal(t, "1", got.Header.Get("Retry-After"), call)
		}
	}
}
