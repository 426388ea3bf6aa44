package dispatch

import (
	"errors"
	"runtime/debug"

	"go.uber.org/zap"
)

// ErrInternal says that Allot itself failed: the engine panicked, or a stored workspace cannot be
// read. Nothing was changed, and the cause has been logged. It is not a refusal, so Temporal retries.
var ErrInternal = errors.New("internal error; nothing was changed, and the server's log has the cause")

// guard turns a panic into ErrInternal, so that one workspace's fault does not end the process.
func (wr *writer) guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = wr.internal(zap.Any("panic", cause), zap.ByteString("stack", debug.Stack()))
		}
	}()
	return call()
}

// internal logs and counts a fault, and returns what a caller may know of it.
func (wr *writer) internal(cause ...zap.Field) error {
	wr.metrics.internal.Inc()
	wr.log.Error("internal error", append(cause, zap.String("workspace", wr.workspace.ID))...)
	return ErrInternal
}
