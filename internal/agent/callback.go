package agent

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/engine/validate"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
)

// CallbackPattern is where [Callbacks] is mounted.
const CallbackPattern = "POST /v1/callbacks/{token}"

const (
	// lateLimit is how long after a call's deadline its answer is still put on the timeline.
	lateLimit   = 12 * time.Hour
	readTimeout = 30 * time.Second
)

// Callbacks takes the answers of agents that replied 202. It needs no key: the token is the proof.
//
// An address can be used once. The same answer again is acknowledged and does nothing, so that an
// agent may retry, and another answer is refused.
func Callbacks(st *store.Store, dispatcher *dispatch.Dispatcher, log *zap.Logger) http.Handler {
	c := callbacks{st, dispatcher}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := c.take(w, r)
		if err == nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, "{}\n")
			return
		}
		problem, ok := errors.AsType[refusal](err)
		if !ok {
			log.Warn("an agent's callback could not be stored", zap.Error(err))
			problem = refusal{http.StatusServiceUnavailable, "the answer could not be stored; send it again"}
			w.Header().Set("Retry-After", "1")
		}
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(problem.status)
		_ = json.MarshalWrite(w, client.Problem{Title: http.StatusText(problem.status), Status: problem.status, Detail: problem.detail})
	})
}

type refusal struct {
	status int
	detail string
}

func (r refusal) Error() string { return r.detail }

var errUnknownAddress = refusal{http.StatusNotFound, "this is not the callback address of any call"}

type callbacks struct {
	store      *store.Store
	dispatcher *dispatch.Dispatcher
}

func (c callbacks) take(w http.ResponseWriter, r *http.Request) error {
	t, err := c.verify(r)
	if err != nil {
		return err
	}
	answer, err := readCallback(w, r)
	if err != nil {
		return err
	}
	answer.Ref, answer.Call = t.Ref, t.Call
	request := dispatch.Request{Command: *answer, Sender: scheduler.Sender{Actor: engine.System}, Key: "callback " + t.signature}
	outcomes, err := c.dispatcher.DoAll(r.Context(), t.Workspace, []dispatch.Request{request})
	if errors.Is(err, dispatch.ErrInternal) {
		return refusal{http.StatusInternalServerError, err.Error()}
	} else if err != nil {
		return err
	}
	switch outcome := outcomes[0]; {
	case outcome.Err == nil:
		return c.misfit(r.Context(), t.Workspace, outcome.Item, answer.Output)
	case outcome.Repeated:
		return refusal{http.StatusConflict, "this callback address has been used for another answer"}
	case engine.CodeOf(outcome.Err) == engine.NotFound:
		return refusal{http.StatusGone, outcome.Err.Error()}
	default:
		return refusal{http.StatusUnprocessableEntity, outcome.Err.Error()}
	}
}

// misfit tells an agent why its output did not complete a stage, if that was for not fitting the declared fields.
// The engine records such an answer as a failure, and so does not refuse it.
func (c callbacks) misfit(ctx context.Context, workspace string, item *engine.Item, output []byte) error {
	if output == nil || item == nil || item.Stage == "" || item.Status == engine.StageCompleted {
		return nil
	}
	var declared []engine.Field
	err := c.dispatcher.Read(ctx, workspace, nil, func(b *scheduler.Board) error {
		for _, t := range b.Config().Types {
			if engine.Fold(t.ID) == engine.Fold(item.Type) {
				declared = t.OutputsOf(item.Stage)
			}
		}
		return nil
	})
	if _, cause := validate.Output(declared, output); cause != nil {
		return refusal{http.StatusUnprocessableEntity, cause.Error() + "; the call is over, and this address takes no other answer"}
	}
	return err
}

func (c callbacks) verify(r *http.Request) (token, error) {
	t, ok := parseToken(r.PathValue("token"))
	if !ok {
		return t, errUnknownAddress
	}
	ws, err := c.store.Workspace(r.Context(), t.Workspace)
	switch {
	case err != nil && engine.CodeOf(err) != engine.NotFound:
		return t, err
	case err != nil || !t.signedBy(outbound.Origin{ID: ws.ID, Secret: ws.Secret}):
		return t, errUnknownAddress
	case time.Since(time.Unix(t.Until, 0)) > lateLimit:
		return t, refusal{http.StatusGone, "this callback address has expired"}
	}
	return t, nil
}

func readCallback(w http.ResponseWriter, r *http.Request) (*engine.Answer, error) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout)) // not every writer has one
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, outbound.MaxResponseBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, refusal{http.StatusRequestEntityTooLarge, errTooLong.Error()}
	} else if err != nil {
		return nil, refusal{http.StatusBadRequest, "the body could not be read"}
	}
	answer, err := readReply(body)
	if errors.Is(err, errTooLong) {
		return nil, refusal{http.StatusRequestEntityTooLarge, err.Error()}
	} else if err != nil {
		return nil, refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	return answer, nil
}
