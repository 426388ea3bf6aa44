package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api"
	"github.com/allot/allot/internal/store/storetest"
)

// stall starts batches of that length and never finishes them. It waits until the server has counted each.
func stall(u user, server *api.API, batches, length, sent int) {
	for range batches {
		before := server.BudgetTaken()
		_, err := announce(u, length).Write(make([]byte, sent))
		require.NoError(u.t, err)
		require.Eventually(u.t, func() bool { return server.BudgetTaken() >= before+int64(length) }, patience, poll/10)
	}
}

func TestOneWorkspacesStalledBodiesLeaveRoomForAnothers(t *testing.T) {
	t.Parallel()
	greedy, server := helpdeskOn(t, storetest.Open(t))
	other := greedy.newWorkspace()
	other.want(200, "POST /v1/apply", helpdesk)
	require.Eventually(t, func() bool { return server.BudgetTaken() == 0 }, patience, poll)

	stall(greedy, server, 3, engine.MaxRequestBytes, 0)
	stall(greedy, server, 31, 1<<20, 1<<20-1)
	stall(greedy, server, 1, 400<<10, 400<<10-1)
	greedy.want(503, "GET /v1/tickets", "")

	other.want(201, "POST /v1/tickets", firstTicket)
	other.want(200, "GET /v1/events", "")
	batch := batchOf(10)
	other.want(200, "POST /v1/tickets/batch", batch+strings.Repeat(" ", engine.MaxRequestBytes-len(batch)))
}

func TestBodiesThatAreOnlyDeclaredTakeNextToNothing(t *testing.T) {
	t.Parallel()
	u, server := helpdeskOn(t, storetest.Open(t))
	pipeline, stranger := u.as(client.NewKey{Role: "pipeline"}), user{u.WithKey("allot_unknown"), t}
	for range 100 {
		status, _ := headOf(t, announce(stranger, engine.MaxRequestBytes))
		require.Equal(t, 401, status)
		announce(pipeline, 1<<20+1<<19)
	}
	require.Eventually(t, func() bool { return server.BudgetTaken() >= 100*32<<10 }, patience, poll)
	assert.Less(t, server.BudgetTaken(), int64(4<<20))
	u.want(201, "POST /v1/tickets", firstTicket)
}

func TestLargeReadsAreRefusedUnderOverloadAndSmallOnesServed(t *testing.T) {
	t.Parallel()
	u, server := helpdeskOn(t, storetest.Open(t))
	addLargeTickets(u)
	addLargeStages(u, "t000")
	people := make([]string, largeCount)
	for i := range people {
		people[i] = fmt.Sprintf(`{"id": "p%d", "name": %q}`, i, largeText)
	}
	u.want(200, "POST /v1/apply", `{"people": [`+strings.Join(people, ",")+`]}`)
	require.Eventually(t, func() bool { return server.BudgetTaken() == 0 }, patience, poll)

	stall(u, server, 3, engine.MaxRequestBytes, 0)
	stall(u, server, 1, 3<<20, 0)
	for _, path := range []string{"events", "people/asha/feed", "tickets", "queues/support", "tickets/t000/timeline", "tickets/t000/stages", "people", "export"} {
		assert.Equal(t, "unavailable", u.want(503, "GET /v1/"+path, "")["code"])
	}
	for _, path := range []string{"events?limit=5", "tickets?limit=5", "tickets/t000", "tickets/t000/stages/dub", "stats"} {
		u.want(200, "GET /v1/"+path, "")
	}
}

func TestOneWorkspacesStreamsLeaveRoomForAnothers(t *testing.T) {
	t.Parallel()
	greedy := newHelpdesk(t)
	other := greedy.newWorkspace()
	for range 1000 {
		greedy.listen("/v1/events?after=1000")
	}
	greedy.want(http.StatusServiceUnavailable, "GET /v1/events", "", "Accept", "text/event-stream")
	other.listen("/v1/events")
}
