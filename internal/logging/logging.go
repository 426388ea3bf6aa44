// Package logging makes the one zap logger of a process.
package logging

import (
	"fmt"
	"io"
	"time"

	"go.temporal.io/sdk/log"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// New returns a logger that writes entries of level and above to w, as "json" or "text".
func New(w io.Writer, level, format string) (*zap.Logger, error) {
	least, err := zapcore.ParseLevel(level)
	if err != nil {
		return nil, fmt.Errorf("the log level is %q: use debug, info, warn or error", level)
	}
	layout := zap.NewProductionEncoderConfig()
	layout.EncodeDuration = zapcore.StringDurationEncoder

	var encoder zapcore.Encoder
	switch format {
	case "json":
		layout.EncodeTime = zapcore.RFC3339NanoTimeEncoder
		encoder = zapcore.NewJSONEncoder(layout)
	case "text":
		layout.EncodeTime = zapcore.TimeEncoderOfLayout("15:04:05")
		layout.EncodeLevel = zapcore.CapitalLevelEncoder
		encoder = zapcore.NewConsoleEncoder(layout)
	default:
		return nil, fmt.Errorf("the log format is %q: use json or text", format)
	}
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(w)), least)
	// Sampling keeps an outage, in which every open item fails the same way, from flooding the log.
	const first, thenOneIn = 20, 1000
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Second, first, thenOneIn)), nil
}

// Temporal makes a zap logger the Temporal SDK's, and so that of workflows and activities.
func Temporal(logger *zap.Logger) log.Logger { return sdkLogger{WithoutHangUps(logger).Sugar()} }

type sdkLogger struct{ zap *zap.SugaredLogger }

func (l sdkLogger) Debug(message string, pairs ...any) { l.zap.Debugw(message, pairs...) }
func (l sdkLogger) Info(message string, pairs ...any)  { l.zap.Infow(message, pairs...) }
func (l sdkLogger) Warn(message string, pairs ...any)  { l.zap.Warnw(message, pairs...) }
func (l sdkLogger) Error(message string, pairs ...any) { l.zap.Errorw(message, pairs...) }
