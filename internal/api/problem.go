package api

import (
	"errors"
	"net/http"

	"go.uber.org/zap"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/dispatch"
)

const problemType = "application/problem+json"

var statuses = map[engine.Code]int{
	engine.Invalid:     http.StatusUnprocessableEntity,
	engine.NotFound:    http.StatusNotFound,
	engine.Conflict:    http.StatusConflict,
	engine.TooLarge:    http.StatusRequestEntityTooLarge,
	engine.Forbidden:   http.StatusForbidden,
	engine.Unavailable: http.StatusServiceUnavailable,
}

// statusError is a refusal for which HTTP has a closer status than its code's.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

func withStatus(status int, refusal error) error { return statusError{refusal, status} }

func unauthorized(why string) error {
	return withStatus(http.StatusUnauthorized, engine.Errorf(engine.Forbidden, "Authorization", "%s", why))
}

var errDatabase = &engine.Error{Code: engine.Unavailable, Message: "the database is unavailable; try again"}

// fail answers with a problem. An error that is neither a refusal nor dispatch's internal error comes
// from the store, and its words go to the log alone.
func (c *call) fail(err error) {
	if c.begun {
		// Only a broken connection tells the client that the answer is not whole.
		panic(http.ErrAbortHandler)
	}
	if errors.Is(err, dispatch.ErrInternal) {
		err = withStatus(http.StatusInternalServerError, engine.Errorf("", "", "%v", dispatch.ErrInternal))
	}
	refusal, ok := errors.AsType[*engine.Error](err)
	if !ok {
		refusal = errDatabase
		if c.ctx().Err() == nil {
			c.config.Log.Warn("a request failed", zap.String("method", c.r.Method), zap.String("path", c.r.URL.Path), zap.Error(err))
		}
	}
	problem := client.Problem{Status: statuses[refusal.Code], Detail: refusal.Error(), Code: refusal.Code, Field: refusal.Field}
	if closer, ok := errors.AsType[statusError](err); ok {
		problem.Status = closer.status
	}
	problem.Title = http.StatusText(problem.Status)
	switch problem.Status {
	case http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		c.w.Header().Set("Retry-After", "1")
	}
	if c.r.ContentLength != 0 && !c.bodyRead {
		c.w.Header().Set("Connection", "close")
		_ = http.NewResponseController(c.w).EnableFullDuplex() // HTTP/2 always is
		defer c.discardBody()
	}
	_ = c.answer(problem.Status, problemType, problem) // a problem always encodes
}
