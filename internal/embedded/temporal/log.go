package temporal

import (
	"context"
	"slices"
	"strings"

	temporallog "go.temporal.io/server/common/log"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// serverLog passes on only what is wrong, since the server narrates its start at info and warn.
// Call mute before stopping it, or it reports each task that its own shutdown cuts off.
func serverLog(log *zap.Logger) (_ temporallog.Logger, mute func()) {
	level := zap.NewAtomicLevelAt(zapcore.ErrorLevel)
	log = log.Named("temporal").WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core { return faults{core, level} }))
	return temporallog.NewZapLogger(log), func() { level.SetLevel(zapcore.FatalLevel) }
}

// faults leaves out a call that its caller hung up on, as every worker does with its polls when it stops.
type faults struct {
	zapcore.Core
	level zap.AtomicLevel
}

func (f faults) Enabled(level zapcore.Level) bool { return f.level.Enabled(level) }

func (f faults) With(fields []zap.Field) zapcore.Core { return faults{f.Core.With(fields), f.level} }

func (f faults) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if !f.Enabled(entry.Level) {
		return checked
	}
	return checked.AddCore(entry, f)
}

func (f faults) Write(entry zapcore.Entry, fields []zap.Field) error {
	hungUp := func(field zap.Field) bool {
		err, ok := field.Interface.(error)
		return ok && strings.Contains(err.Error(), context.Canceled.Error()) // Only its text survives gRPC.
	}
	if entry.Level > zapcore.ErrorLevel || !slices.ContainsFunc(fields, hungUp) {
		f.Core.Check(entry, nil).Write(fields...)
	}
	return nil
}
