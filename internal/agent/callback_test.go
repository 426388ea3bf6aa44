package agent

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap/zaptest"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

// studio is a workspace in which an agent holds a script.
type studio struct {
	store *store.Store
	job   Job
	do    func(engine.Command) scheduler.Result
	post  func(token, body string) *httptest.ResponseRecorder
}

// newStudio adds typeKeys to the JSON of the script's type.
func newStudio(t *testing.T, typeKeys string) studio {
	st, log := storetest.Open(t), zaptest.NewLogger(t)
	d := dispatch.New(st, log, nil)
	t.Cleanup(d.Close)
	do := func(cmd engine.Command) scheduler.Result {
		result, err := d.Do(t.Context(), "default", dispatch.Request{Command: cmd})
		require.NoError(t, err)
		return result
	}
	var file engine.Workspace
	require.NoError(t, engine.Decode([]byte(`{
		"types": [{"id": "episode", "statuses": ["new"], "stages": ["script"]`+typeKeys+`}],
		"agents": [{"id": "drafter", "kind": "webhook", "url": "https://drafter.example.com"}],
		"rules": [{"id": "script", "type": "episode", "stage": "script", "fallback": {"agent": "drafter"}}]}`), &file))
	do(engine.Apply{File: file})
	ref := do(engine.Activate{Ticket: engine.Ticket{ID: "a/b", Type: engine.Set("episode")}, Stage: "script"}).Item.Ref()
	work := do(scheduler.Look{Ref: ref}).Work
	ws, err := st.Workspace(t.Context(), "default")
	require.NoError(t, err)
	job := Job{Workspace: outbound.Origin{ID: ws.ID, Secret: ws.Secret}, Call: *work.Call, Item: work.Item}

	mux := http.NewServeMux()
	mux.Handle(CallbackPattern, Callbacks(st, d, log))
	return studio{st, job, do, func(token, body string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/v1/callbacks/"+token, strings.NewReader(body)))
		return w
	}}
}

func TestACallbackAddressTakesOneAnswerFromItsOwnAgent(t *testing.T) {
	s := newStudio(t, "")
	st, job, do, ref := s.store, s.job, s.do, s.job.Item.Ref()
	post := func(token, body string) int { return s.post(token, body).Code }

	const draft = `{"output":"FADE IN"}`
	otherSecret, otherWorkspace, otherCall, expired := job, job, job, job
	otherSecret.Workspace.Secret, otherWorkspace.Workspace.ID = []byte("guess"), "nowhere"
	otherCall.Call.ID++
	expired.Call.Until = time.Now().Add(-lateLimit - time.Minute)
	claims, _, _ := strings.Cut(newToken(otherCall), ".")
	_, signature, _ := strings.Cut(newToken(job), ".")
	for _, token := range []string{"x", claims, claims + "." + signature, newToken(otherSecret), newToken(otherWorkspace)} {
		assert.Equal(t, http.StatusNotFound, post(token, draft))
	}
	assert.Equal(t, http.StatusGone, post(newToken(expired), draft))
	assert.Equal(t, http.StatusUnprocessableEntity, post(newToken(job), `{"outptu":"FADE IN"}`))
	assert.Equal(t, http.StatusRequestEntityTooLarge, post(newToken(job), strings.Repeat(" ", outbound.MaxResponseBytes+1)))
	require.True(t, do(scheduler.Look{Ref: ref}).Work.Item.Open, "no refusal uses the address up")

	assert.Equal(t, http.StatusOK, post(newToken(job), draft))
	seq, err := st.LastSeq(t.Context(), "default")
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, post(newToken(job), draft))
	assert.Equal(t, http.StatusConflict, post(newToken(job), `{"output":"FADE OUT"}`))

	item := do(scheduler.Look{Ref: ref}).Work.Item
	assert.Equal(t, engine.StageCompleted, item.Status)
	assert.JSONEq(t, `"FADE IN"`, string(item.Output))
	after, err := st.LastSeq(t.Context(), "default")
	require.NoError(t, err)
	assert.Equal(t, seq, after)
}

func TestACallbackIsToldWhyItsOutputDoesNotFit(t *testing.T) {
	s := newStudio(t, `, "outputs": {"script": [{"id": "pages", "kind": "number", "required": true}]}`)
	for range 2 {
		w := s.post(newToken(s.job), `{"output":{"pages":"many"}}`)
		assert.Equal(t, http.StatusUnprocessableEntity, w.Code)
		assert.Contains(t, w.Body.String(), "output.pages: must be a number")
	}
	assert.Equal(t, http.StatusConflict, s.post(newToken(s.job), `{"output":{"pages":3}}`).Code)
	ref := s.job.Item.Ref()
	require.False(t, s.do(scheduler.Look{Ref: ref}).Work.Item.Held())

	s.do(engine.Override{Ref: ref, Agent: "drafter"})
	s.job.Call = *s.do(scheduler.Look{Ref: ref}).Work.Call
	assert.Equal(t, http.StatusOK, s.post(newToken(s.job), `{"output":{"pages":3}}`).Code)
}
