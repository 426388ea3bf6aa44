package logging

import (
	"context"
	"slices"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// WithoutHangUps leaves out calls that failed only because their caller hung up. A worker does that
// to its polls whenever it stops, and both the SDK and the server would report each one.
func WithoutHangUps(log *zap.Logger) *zap.Logger {
	return log.WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core { return hangUpFilter{core} }))
}

type hangUpFilter struct{ zapcore.Core }

func (f hangUpFilter) With(fields []zap.Field) zapcore.Core { return hangUpFilter{f.Core.With(fields)} }

func (f hangUpFilter) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if !f.Enabled(entry.Level) {
		return checked
	}
	return checked.AddCore(entry, f)
}

func (f hangUpFilter) Write(entry zapcore.Entry, fields []zap.Field) error {
	if entry.Level > zapcore.ErrorLevel || !slices.ContainsFunc(fields, isHangUp) {
		f.Core.Check(entry, nil).Write(fields...)
	}
	return nil
}

func isHangUp(field zap.Field) bool {
	err, ok := field.Interface.(error)
	return ok && strings.HasSuffix(err.Error(), context.Canceled.Error()) // Only its text survives gRPC.
}
