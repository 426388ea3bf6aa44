package agent

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/internal/outbound"
)

// apiError is the API's own account of a failure.
type apiError struct{ message, kind, code string }

// findError looks in a decoded body, in each place where OpenAI or a server like it puts an error.
// It returns the zero value if there is none.
func findError(body any) apiError {
	switch body := body.(type) {
	case []any: // a list of choices, or Gemini's list of one error
		if len(body) > 0 {
			return findError(body[0])
		}
	case map[string]any:
		switch inner := body["error"].(type) {
		case string:
			return apiError{message: inner}
		case map[string]any:
			return readError(inner)
		}
		if body["object"] == "error" {
			return readError(body)
		}
		return findError(body["choices"])
	}
	return apiError{}
}

func readError(object map[string]any) apiError {
	text := func(key string) string {
		if object[key] == nil {
			return ""
		}
		return fmt.Sprint(object[key]) // a code may be a number
	}
	return apiError{message: text("message"), kind: text("type"), code: text("code")}
}

// chatFailure returns the failure that an answer holds, or nil.
func chatFailure(res outbound.Response, apiKey string) *outbound.Error {
	var body any
	_ = json.Unmarshal(res.Body, &body) // a gateway's error page has no more to say than its status
	failure, reported := res.Failure(), findError(body)
	if failure == nil {
		if reported == (apiError{}) {
			return nil
		}
		// A gateway that has already sent 200 can only put a later failure in the body.
		res.Status = reported.status()
		failure = res.Failure()
		failure.Message = "it reported an error"
	}
	if reported.lasting() || res.Header.Get("X-Should-Retry") == "false" {
		failure.Permanent = true
	}
	if res.Status == http.StatusUnauthorized {
		reported.message = "" // it quotes part of the key
	}
	if cause := cmp.Or(reported.message, reported.code, reported.kind); cause != "" {
		if apiKey != "" {
			cause = strings.ReplaceAll(cause, apiKey, "[secret]")
		}
		failure.Message += ": " + outbound.Excerpt(cause)
	}
	return failure
}

// status returns the HTTP status that the error stands for, which is always 400 or above.
func (e apiError) status() int {
	switch code, _ := strconv.Atoi(e.code); {
	case code >= 400 && code < 600:
		return code
	case e.code == "invalid_api_key":
		return http.StatusUnauthorized
	case e.code == "rate_limit_exceeded":
		return http.StatusTooManyRequests
	case e.code == "server_error" || e.kind == "server_error":
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

// lasting reports the two kinds of 429 that waiting does not cure: the account has no credit, or
// this one request is larger than the limit for a whole minute.
func (e apiError) lasting() bool {
	const noCredit = "insufficient_quota"
	return e.kind == noCredit || e.code == noCredit || strings.HasPrefix(e.message, "Request too large")
}
