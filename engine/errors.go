package engine

import (
	"errors"
	"fmt"
	"strings"
)

// Code is the kind of a refusal. It decides the HTTP status, the exit code and whether Temporal retries.
type Code string

// The kinds of refusal. Only Unavailable is worth a retry.
const (
	Invalid     Code = "invalid"
	NotFound    Code = "not_found"
	Conflict    Code = "conflict"
	TooLarge    Code = "too_large"
	Forbidden   Code = "forbidden"
	Unavailable Code = "unavailable"
)

// Error is a refusal. A refused command has changed nothing.
type Error struct {
	Code Code `json:"code"`
	// Field is the place in the input, such as rules[0].exclude[1]. It is empty for the whole input.
	Field   string `json:"field,omitzero"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// Errorf returns a refusal.
func Errorf(code Code, field, format string, args ...any) error {
	return &Error{Code: code, Field: field, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of a refusal, and "" for any other error.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

func invalid(field, format string, args ...any) error { return Errorf(Invalid, field, format, args...) }

// Within moves a refusal's place under the given one. It passes nil through.
func Within(place string, err error) error {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	if place != "" && refusal.Field != "" && !strings.HasPrefix(refusal.Field, "[") {
		place += "."
	}
	return &Error{Code: refusal.Code, Field: place + refusal.Field, Message: refusal.Message}
}
