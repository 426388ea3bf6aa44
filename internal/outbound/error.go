package outbound

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	maxRetryAfter = time.Hour
	maxExcerpt    = 300
)

// Error is a call or a mail that failed. Its message holds no secret, and is fit for a timeline.
type Error struct {
	Message string
	// Permanent means that trying again cannot help.
	Permanent bool
	// RetryAfter is how long the other side asked us to wait, if it did.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// Permanent returns a failure that is not worth a retry.
func Permanent(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Permanent: true}
}

// Temporary returns a failure that is worth a retry.
func Temporary(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

// IsPermanent reports whether err is a failure that is not worth a retry.
func IsPermanent(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Permanent
}

// RetryAfter returns how long err asks to wait before the next try, or 0.
func RetryAfter(err error) time.Duration {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.RetryAfter
	}
	return 0
}

// Excerpt makes what the other side said, or a user wrote, into one short line that can be stored and shown.
func Excerpt(text string) string {
	if len(text) > maxExcerpt {
		text = text[:maxExcerpt] + "…"
	}
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
	return strings.Join(words, " ")
}

// retryAfter reads Retry-After as seconds or as a date, or the Retry-After-Ms that OpenAI prefers.
func retryAfter(header http.Header, now time.Time) time.Duration {
	var seconds float64
	if n, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = n / 1000
	} else if n, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		seconds = n
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = at.Sub(now).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
