package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/embedded/pgtest"
)

const gatewayKey = "an-api-key-for-the-gateway"

// temporalGateway stands before a Temporal server as Temporal Cloud's does, and wants TLS, a client
// certificate and an API key. It returns its address, and one PEM file that serves as the
// authority, the certificate and its key.
func temporalGateway(t *testing.T, behind string) (address, pemFile string) {
	quiet := log.New(io.Discard, "", 0)
	inner := &http.Transport{Protocols: new(http.Protocols)}
	inner.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: behind})
	proxy.Transport, proxy.ErrorLog = inner, quiet

	gateway := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+gatewayKey {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	gateway.EnableHTTP2, gateway.Config.ErrorLog = true, quiet
	gateway.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	gateway.StartTLS()
	t.Cleanup(gateway.Close)

	key, err := x509.MarshalPKCS8PrivateKey(gateway.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gateway.Certificate().Raw})
	privateKey := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	return gateway.Listener.Addr().String(), writeFile(t, "gateway.pem", string(certificate)+string(privateKey))
}

func TestASeparateWorkerReachesTemporalWithMutualTLSAndAnAPIKey(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	doors := harness.Run(t, "serve", harness.Options{DatabaseURL: database, Args: []string{"--no-worker"}})
	applyYAML(t, doors.Client(), twoGroups)
	createRequest(t, doors.Client(), "t1")
	harness.OutsideTemporal(t, doors.TemporalAddress)
	address, pemFile := temporalGateway(t, doors.TemporalAddress)

	profiles := writeFile(t, "temporal.toml", fmt.Sprintf(
		"[profile.cloud.tls]\nserver_ca_cert_path = %[1]q\nclient_cert_path = %[1]q\nclient_key_path = %[1]q\n", pemFile))
	withKey := func(key string) harness.Options {
		return harness.Options{DatabaseURL: database, TemporalAddress: address, Env: []string{
			"TEMPORAL_CONFIG_FILE=" + profiles, "TEMPORAL_PROFILE=cloud", "TEMPORAL_API_KEY=" + key,
		}}
	}

	refused, err := harness.New("worker", withKey("a-wrong-key"))
	require.NoError(t, err)
	require.NoError(t, refused.Launch())
	t.Cleanup(refused.Close)
	require.EventuallyWithT(t, func(poll *assert.CollectT) {
		require.Contains(poll, refused.Log(), "Unauthorized")
	}, harness.Patience, harness.Poll)
	awaitReadiness(t, refused, "unavailable", "up", "down")
	assert.NotContains(t, refused.Log(), "a-wrong-key")

	worker := harness.Run(t, "worker", withKey(gatewayKey))
	requireWorkflowCarriesOn(t, doors, "t1")
	_, err = worker.Get(t.Context(), "/openapi.json")
	assert.ErrorContains(t, err, "404", "a worker has no doors")
	assert.NoError(t, worker.Stop())
	assert.NotContains(t, worker.Log(), gatewayKey)
}
