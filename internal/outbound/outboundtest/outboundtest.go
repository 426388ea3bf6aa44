// Package outboundtest gives tests an agent or a webhook receiver on loopback.
package outboundtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

type Received struct {
	Path   string
	Header http.Header
	Body   []byte
}

func Decode[T any](t testing.TB, r Received) (body T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(r.Body, &body))
	return body
}

// RequireSigned checks the request as a receiver with the Standard Webhooks library would.
func (r Received) RequireSigned(t testing.TB, secret string) {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	require.NoError(t, verifier.Verify(r.Body, r.Header))
}

type Reply struct {
	Status int
	Body   string
	Header map[string]string
}

// Receiver records each request, and answers from a script whose last reply repeats.
type Receiver struct {
	URL string

	mu       sync.Mutex
	script   []Reply
	received []Received
}

// Start serves until the test ends.
func Start(t testing.TB, script ...Reply) *Receiver {
	r := &Receiver{script: script}
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Silent returns the URL of a receiver that reads each request, calls received and never answers.
func Silent(t testing.TB, received func()) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // until then, the server does not notice a caller that hangs up
		received()
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Answer replaces the script.
func (r *Receiver) Answer(script ...Reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script = script
}

// Received returns the requests so far.
func (r *Receiver) Received() []Received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.received)
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	r.mu.Lock()
	r.received = append(r.received, Received{request.URL.RequestURI(), request.Header, body})
	reply := r.script[0]
	if len(r.script) > 1 {
		r.script = r.script[1:]
	}
	r.mu.Unlock()

	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(reply.Status)
	_, _ = io.WriteString(w, reply.Body)
}
