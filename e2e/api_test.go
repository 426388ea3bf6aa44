package e2e

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
)

func TestTheProgramServesOddIDsEndsStreamsAndLogsNoKey(t *testing.T) {
	t.Parallel()
	a, ctx := harness.Dev(t, harness.Options{}), t.Context()
	_, admin := a.Workspace(t)
	_, err := admin.Apply(ctx, engine.Workspace{Types: []engine.Type{{ID: "request", Statuses: []string{"new"}}}}, client.ApplyOptions{})
	require.NoError(t, err)
	key, err := admin.CreateKey(ctx, client.NewKey{Role: "pipeline"})
	require.NoError(t, err)
	c := admin.WithKey(key.Key)

	for id, path := range map[string]string{"..": "..", "/": "%2F", "acme/app#12": "acme%2Fapp%2312"} {
		_, err := c.Create(ctx, engine.Ticket{ID: id, Type: engine.Set("request")})
		require.NoError(t, err)
		var item engine.Item
		require.NoError(t, c.Call(ctx, http.MethodGet, "/v1/tickets/"+path, nil, &item))
		assert.Equal(t, id, item.ID)
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL+"/v1/events", nil)
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + key.Key}, "Accept": {"text/event-stream"}}
	stream, err := c.HTTP.Do(request)
	require.NoError(t, err)
	defer stream.Body.Close()
	require.NoError(t, a.Stop())
	events, err := io.ReadAll(stream.Body)
	require.NoError(t, err, "the stream was cut off, not ended")
	assert.Contains(t, string(events), "acme/app#12")

	for _, secret := range []string{key.Key, admin.Key} {
		assert.NotContains(t, a.Log()+string(events), secret)
	}
}
