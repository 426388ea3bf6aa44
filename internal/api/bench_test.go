package api_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api/apitest"
	"github.com/allot/allot/internal/store/storetest"
)

// BenchmarkPageOf1000Events reads the latest events of a short and of a long history. Each is about another
// ticket, which is the most titles that a page can need.
func BenchmarkPageOf1000Events(b *testing.B) {
	root, _ := apitest.Serve(b, storetest.Open(b))
	_, err := root.Apply(b.Context(), engine.Workspace{Types: []engine.Type{{ID: "request", Statuses: []string{"new"}}}}, client.ApplyOptions{})
	require.NoError(b, err)
	tickets := 0
	for _, history := range []int{2_000, 50_000} {
		for tickets < history {
			var batch engine.Put
			for range 1000 {
				id := fmt.Sprint(tickets)
				batch.Tickets, tickets = append(batch.Tickets, engine.Ticket{
					ID: id, Type: engine.Set("request"), Title: engine.Set("The printer on floor " + id + " is on fire"), URL: engine.Set("https://tracker.example.com/" + id),
				}), tickets+1
			}
			_, err := root.Do(b.Context(), batch)
			require.NoError(b, err)
		}
		b.Run(fmt.Sprint(history, " tickets"), func(b *testing.B) {
			request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, root.URL+"/v1/events?newest=true&limit=1000&kinds=created", nil)
			require.NoError(b, err)
			request.Header.Set("Authorization", "Bearer "+root.Key)
			for b.Loop() {
				response, err := root.HTTP.Do(request)
				require.NoError(b, err)
				size, _ := io.Copy(io.Discard, response.Body)
				require.NoError(b, response.Body.Close())
				require.Equal(b, http.StatusOK, response.StatusCode)
				b.SetBytes(size)
			}
		})
	}
}
