package outbound

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/outbound/outboundtest"
)

type reply = outboundtest.Reply

func post(t *testing.T, allowed Networks, url string) (Response, error) {
	return New(allowed).Post(t.Context(), Request{URL: url, Body: []byte("{}"), Timeout: time.Minute})
}

func TestLoopbackIsReachedOnlyWhenAllowed(t *testing.T) {
	receiver := outboundtest.Start(t, reply{Status: http.StatusOK})
	for _, url := range []string{receiver.URL, strings.Replace(receiver.URL, "127.0.0.1", "localhost", 1)} {
		_, err := post(t, nil, url+"/token-in-the-path")
		require.ErrorContains(t, err, "ALLOT_ALLOW_NETWORKS")
		assert.NotContains(t, err.Error(), "token-in-the-path")
		assert.True(t, IsPermanent(err))
	}
	require.Empty(t, receiver.Received())

	res, err := post(t, Loopback, receiver.URL)
	require.NoError(t, err)
	assert.Nil(t, res.Failure())
	assert.Nil(t, New(nil).http.Transport.(*http.Transport).Proxy, "a proxy would dial past the check")
}

func TestARedirectIsNotFollowed(t *testing.T) {
	target := outboundtest.Start(t, reply{Status: http.StatusOK})
	first := outboundtest.Start(t, reply{Status: http.StatusTemporaryRedirect, Header: map[string]string{"Location": target.URL}})
	res, err := post(t, Loopback, first.URL)
	require.NoError(t, err)
	assert.Equal(t, &Error{Message: "it answered 307 Temporary Redirect, and redirects are not followed", Permanent: true}, res.Failure())
	assert.Empty(t, target.Received())
}

func TestAnAnswerIsLimitedInSizeAndTime(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for r.URL.Path == "/endless" {
			if _, err := w.Write(make([]byte, 1<<16)); err != nil {
				return
			}
		}
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()

	res, err := post(t, Loopback, server.URL+"/endless")
	require.NoError(t, err)
	assert.True(t, res.Truncated)
	assert.Len(t, res.Body, MaxResponseBytes)

	_, err = New(Loopback).Post(t.Context(), Request{URL: server.URL + "/stalled", Timeout: 50 * time.Millisecond})
	assert.Equal(t, &Error{Message: "it did not answer in time"}, err)
}

func TestWhichStatusesAreWorthARetry(t *testing.T) {
	for status, permanent := range map[int]bool{400: true, 401: true, 404: true, 409: true, 422: true, 408: false, 429: false, 500: false, 503: false} {
		assert.Equal(t, permanent, Response{Status: status}.Failure().Permanent, status)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "Mon, 01 Mar 2027 09:02:00 GMT": 2 * time.Minute, "Mon, 01 Mar 2027 08:00:00 GMT": 0,
		"": 0, "soon": 0, "-3": 0, "NaN": 0, "1e30": time.Hour,
	} {
		assert.Equal(t, want, retryAfter(http.Header{"Retry-After": {value}}, now), value)
	}
	assert.Equal(t, 250*time.Millisecond, retryAfter(http.Header{"Retry-After": {"1"}, "Retry-After-Ms": {"250"}}, now))
}

func TestSecretsComeOnlyFromTheirOwnVariables(t *testing.T) {
	t.Setenv("ALLOT_ROOT_KEY", "the root key")
	t.Setenv("ALLOT_SECRET_BROKEN", "whsec_not base64")
	for name, want := range map[string]string{
		"ALLOT_ROOT_KEY": "must begin with ALLOT_SECRET_", "ALLOT_SECRET_UNSET": "is not set", "ALLOT_SECRET_BROKEN": "is not base64",
	} {
		_, err := Origin{ID: "default"}.Sign(name, "id", nil)
		require.ErrorContains(t, err, want)
		assert.True(t, IsPermanent(err))
	}
}

func TestASecretThatIsNotBase64SignsAsItIs(t *testing.T) {
	t.Setenv("ALLOT_SECRET_PHRASE", "correct horse\n")
	header, err := Origin{ID: "default"}.Sign("ALLOT_SECRET_PHRASE", "id", []byte("{}"))
	require.NoError(t, err)
	verifier, err := standardwebhooks.NewWebhookRaw([]byte("correct horse"))
	require.NoError(t, err)
	require.NoError(t, verifier.Verify([]byte("{}"), header))
}

func TestAnExcerptCanBeStored(t *testing.T) {
	assert.Equal(t, "a b c", Excerpt(" a\x00b\r\n\xffc"))
	assert.Equal(t, "x"+strings.Repeat("é", 149)+"…", Excerpt("x"+strings.Repeat("é", 200)))
}
