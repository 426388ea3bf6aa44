package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/devdir"
	"github.com/allot/allot/internal/embedded/pgtest"
)

func TestMetricsNeedTheRootKeyOrAListenerOfTheirOwn(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	serve := harness.Run(t, "serve", harness.Options{DatabaseURL: pgtest.URL(t), Args: []string{"--no-worker"}, Env: []string{"ALLOT_METRICS_LISTEN=" + address}})
	get := func(url, key, path string) (string, error) {
		return (&harness.Allot{Info: devdir.Info{URL: url, Key: key}}).Get(t.Context(), path)
	}

	for _, a := range []*harness.Allot{serve, harness.Shared(t)} {
		_, admin := a.Workspace(t)
		_, err := get(a.URL, "", "/metrics")
		require.ErrorContains(t, err, "401")
		_, err = get(a.URL, admin.Key, "/metrics")
		require.ErrorContains(t, err, "this needs the root key")
		metrics, err := get(a.URL, a.Key, "/metrics")
		require.NoError(t, err)
		assert.Contains(t, metrics, "allot_dependency_up")
		_, err = get(a.URL, "", "/readyz")
		require.NoError(t, err)
	}

	for path, want := range map[string]string{"/metrics": "allot_dependency_up", "/readyz": "ready", "/healthz": "ok"} {
		page, err := get("http://"+address, "", path)
		require.NoError(t, err)
		assert.Contains(t, page, want)
	}
	_, err := get("http://"+address, serve.Key, "/v1/me")
	require.ErrorContains(t, err, "404")
}
