package e2e

import (
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

func TestWebhooksArriveInOrderThroughADeadSpell(t *testing.T) {
	t.Parallel()
	taken := outboundtest.Reply{Status: http.StatusNoContent}
	flaky, sound := outboundtest.Start(t, taken, taken, outboundtest.Reply{Status: http.StatusServiceUnavailable}), outboundtest.Start(t, taken)
	s, _ := openStudioWithSecret(t, "")
	s.apply(`
people: [{id: asha, roles: [writer]}]
webhooks:
  - {id: flaky, url: %q, secret_env: ALLOT_SECRET_TEST, kinds: [activated, assigned]}
  - {id: sound, url: %q, secret_env: ALLOT_SECRET_TEST, kinds: [activated, assigned]}`, flaky.URL, sound.URL)
	state := func() client.WebhookState {
		states, err := s.Webhooks(t.Context())
		require.NoError(t, err)
		return states.Webhooks[0]
	}
	seqs := func(receiver *outboundtest.Receiver) (seqs []int64) {
		for _, received := range receiver.Received() {
			received.RequireSigned(t, studioSecret)
			seqs = append(seqs, outboundtest.Decode[engine.Event](t, received).Seq)
		}
		return seqs
	}

	for i := range 10 {
		s.needScript("ep" + strconv.Itoa(i))
	}
	logged, err := s.Events(t.Context(), client.EventFilter{Kinds: []string{"activated", "assigned"}})
	require.NoError(t, err)
	require.Len(t, logged.Events, 20)
	var want []int64
	for _, event := range logged.Events {
		want = append(want, event.Seq)
	}

	s.until("the sound receiver to have all", func() bool { return len(sound.Received()) >= len(want) })
	assert.Equal(t, want, seqs(sound))
	s.until("retries", func() bool { return state().Failures >= 2 })
	assert.EqualValues(t, 18, state().Lag)
	assert.Equal(t, "it answered 503 Service Unavailable", state().LastError)

	flaky.Answer(taken)
	s.until("the flaky receiver to catch up", func() bool { return state().Lag == 0 })
	assert.Equal(t, want, slices.Compact(seqs(flaky)))
	assert.Zero(t, state().Failures)
}
