package protocol

import (
	"errors"
	"slices"

	"go.temporal.io/sdk/temporal"

	"github.com/allot/allot/engine"
)

// The types of failure besides the codes of a refusal, such as invalid and not_found.
const (
	// AskAgain fails an update that this run cannot take: it is continuing as new, or too many
	// callers await an assignment. The update has had no effect, and the caller sends it again.
	AskAgain = "ask_again"
	// StageCancelled is the failure of a pipeline's stage that was cancelled and not completed.
	StageCancelled = "stage_cancelled"
	// HandBack is the failure with which a temporal agent declines its item. The message says why.
	HandBack = "hand_back"
)

var codes = []engine.Code{engine.Invalid, engine.NotFound, engine.Conflict, engine.TooLarge, engine.Forbidden}

// Failure returns a refusal as an application error that is not retried and has the refusal's code
// as its type. Any other error is worth a retry, and passes through.
func Failure(err error) error {
	refusal, ok := errors.AsType[*engine.Error](err)
	if !ok || refusal.Code == engine.Unavailable {
		return err
	}
	return temporal.NewNonRetryableApplicationError(refusal.Error(), string(refusal.Code), nil, *refusal)
}

// Refusal undoes [Failure]: it returns the [*engine.Error] that caused a workflow or an update to
// fail. Any other error passes through.
func Refusal(err error) error {
	var refusal engine.Error
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	if ok && slices.Contains(codes, engine.Code(failure.Type())) && failure.Details(&refusal) == nil {
		return &refusal
	}
	return err
}

// Is reports whether err is an application error of the given type.
func Is(err error, failureType string) bool {
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	return ok && failure.Type() == failureType
}
