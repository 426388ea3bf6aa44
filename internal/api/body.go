package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

const (
	// maxSmallBody holds the largest ticket with the largest input, every byte of them escaped.
	maxSmallBody      = 2 << 20
	firstRead         = 16 << 10
	discardFor        = 5 * time.Second
	maxIdempotencyKey = 255
	idempotencyHeader = "Idempotency-Key"
)

// readWrite reads what a write carries. The body is JSON whatever its Content-Type says, and one
// that is absent has no keys.
func (c *call) readWrite(limit int64, into any) error {
	c.idempotencyKey = c.r.Header.Get(idempotencyHeader)
	if len(c.idempotencyKey) > maxIdempotencyKey {
		return engine.Errorf(engine.Invalid, idempotencyHeader, "is %d bytes long; the limit is %d", len(c.idempotencyKey), maxIdempotencyKey)
	}
	if err := validate.Printable(idempotencyHeader, c.idempotencyKey); err != nil {
		return err
	}
	body, err := c.readBody(limit)
	if err != nil {
		return err
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}")
	}
	err = engine.DecodeWithin(body, into, c.reserveDecoded)
	if engine.CodeOf(err) == engine.Invalid && !jsontext.Value(body).IsValid() {
		return withStatus(http.StatusBadRequest, err)
	}
	return err
}

// readBody counts a body against the budget before it reads it. A bulk body's declared length counts at
// once, so that it is refused unread. Any other body counts as it arrives, so that to declare one
// takes next to nothing from other callers.
func (c *call) readBody(limit int64) ([]byte, error) {
	tooLarge := func() error {
		return engine.Errorf(engine.TooLarge, "", "the body is longer than the limit of %d MiB for this call", limit>>20)
	}
	declared := c.r.ContentLength
	if declared > limit {
		return nil, tooLarge()
	}
	if declared == 0 {
		return nil, c.reserve(0)
	}
	control := http.NewResponseController(c.w)
	_ = control.SetReadDeadline(time.Now().Add(transferTimeout)) // not every writer has one

	var body []byte
	for {
		more := min(max(int64(len(body)), firstRead), limit-int64(len(body)))
		if left := declared - int64(len(body)); declared > maxSmallBody || declared > 0 && left < more {
			more = left
		}
		if err := c.reserve(more); err != nil {
			return nil, err
		}
		// One byte over shows whether the body goes on.
		filled := len(body)
		body = slices.Grow(body, int(more)+1)[:filled+int(more)+1]
		n, err := fill(c.r.Body, body[filled:])
		body = body[:filled+n]
		switch {
		case int64(len(body)) > limit:
			return nil, tooLarge()
		case errors.Is(err, io.EOF):
			_ = control.SetReadDeadline(time.Time{}) // or its passing would cancel the call
			c.bodyRead = true
			return body, nil
		case err != nil:
			return nil, withStatus(http.StatusBadRequest, engine.Errorf(engine.Invalid, "", "the body did not arrive whole: %v", err))
		}
	}
}

// discardBody follows a refusal that was sent before the body was read. Many clients read nothing
// until they have sent it all, and would see a broken connection in place of the answer.
func (c *call) discardBody() {
	c.release()
	control := http.NewResponseController(c.w)
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(discardFor)) == nil {
		_, _ = io.CopyN(io.Discard, c.r.Body, 4*engine.MaxRequestBytes)
	}
}

// fill is io.ReadFull, but tells a body's end from a body that was cut off.
func fill(r io.Reader, buffer []byte) (filled int, err error) {
	for filled < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[filled:])
		filled += n
	}
	return filled, err
}
