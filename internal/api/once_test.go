package api_test

import (
	_ "embed"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store/storetest"
)

const (
	idempotencyKey = "Idempotency-Key"
	firstTicket    = `{"id": "t1", "type": "request"}`
)

func TestNoCallerCanBlockOrReplayAnothersIdempotencyKey(t *testing.T) {
	t.Parallel()
	admin := newHelpdesk(t)
	asha, ben := admin.as(client.NewKey{Role: "member", Person: "asha"}), admin.as(client.NewKey{Role: "member", Person: "ben"})
	pipeline, supervisor := admin.as(client.NewKey{Role: "pipeline"}), admin.as(client.NewKey{Role: "supervisor"})

	asha.want(200, "PATCH /v1/people/asha", `{"ready": true}`, idempotencyKey, "k")
	ben.want(200, "PATCH /v1/people/ben", `{"ready": true}`, idempotencyKey, "k")
	pipeline.want(201, "POST /v1/tickets", firstTicket, idempotencyKey, "k")
	admin.want(201, "POST /v1/keys", `{"role": "pipeline"}`, idempotencyKey, "k")
	supervisor.want(409, "POST /v1/tickets", firstTicket, idempotencyKey, "k")
	pipeline.want(422, "POST /v1/tickets", `{"id": "t2", "type": "request"}`, idempotencyKey, "k")
}

func TestARetryWithANewAPIKeyGetsTheFirstAnswer(t *testing.T) {
	t.Parallel()
	admin := newHelpdesk(t)
	first := admin.as(client.NewKey{Role: "pipeline", Name: "tracker-2026"}).want(201, "POST /v1/tickets", firstTicket, idempotencyKey, "k")
	admin.want(200, "PATCH /v1/tickets/t1", `{"title": "changed since"}`)
	assert.Equal(t, first, admin.as(client.NewKey{Role: "pipeline", Name: "tracker-2027"}).want(201, "POST /v1/tickets", firstTicket, idempotencyKey, "k"))
}

func TestACallerCannotTakeAKeyThatAllotUsesItself(t *testing.T) {
	t.Parallel()
	st := storetest.Open(t)
	u, _ := helpdeskOn(t, st)
	dispatcher := dispatch.New(st, zap.NewNop(), nil)
	defer dispatcher.Close()
	use := func(key string) error {
		_, err := dispatcher.Do(t.Context(), "default", dispatch.Request{Command: engine.Heartbeat{Person: "ben"}, Key: key})
		return err
	}

	u.want(200, "POST /v1/people/asha/heartbeat", "", idempotencyKey, "callback one")
	require.NoError(t, use("callback one"))
	require.NoError(t, use("callback two"))
	u.want(200, "POST /v1/people/asha/heartbeat", "", idempotencyKey, "callback two")
}

// The file holds the rows that the first release stored for these two requests.
func TestARequestFromBeforeKeysHadCallersStillGetsItsFirstAnswer(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	u, _ := helpdeskOn(t, storetest.OpenAt(t, url))
	storetest.Exec(t, url, unscopedRequests)

	assert.Equal(t, "t1", u.want(201, "POST /v1/tickets", firstTicket, idempotencyKey, "ticket")["id"])
	u.want(404, "GET /v1/tickets/t1", "")
	assert.Equal(t, "acme", u.want(201, "POST /v1/workspaces", `{"id": "acme"}`, idempotencyKey, "workspace")["id"])
	assert.Equal(t, []any{"default"}, u.want(200, "GET /v1/workspaces", "")["workspaces"])

	// Nobody knows whose those keys were, so they block no other request.
	u.want(201, "POST /v1/tickets", `{"id": "t2", "type": "request"}`, idempotencyKey, "workspace")
	u.want(201, "POST /v1/workspaces", `{"id": "other"}`, idempotencyKey, "ticket")
}

//go:embed testdata/unscoped_requests.sql
var unscopedRequests string
