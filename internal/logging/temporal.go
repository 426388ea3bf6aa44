package logging

import (
	"go.temporal.io/sdk/log"
	"go.uber.org/zap"
)

// Temporal makes a zap logger the Temporal SDK's, and so that of workflows and activities.
func Temporal(logger *zap.Logger) log.Logger { return sdkLogger{WithoutHangUps(logger).Sugar()} }

type sdkLogger struct{ zap *zap.SugaredLogger }

func (l sdkLogger) Debug(message string, pairs ...any) { l.zap.Debugw(message, pairs...) }
func (l sdkLogger) Info(message string, pairs ...any)  { l.zap.Infow(message, pairs...) }
func (l sdkLogger) Warn(message string, pairs ...any)  { l.zap.Warnw(message, pairs...) }
func (l sdkLogger) Error(message string, pairs ...any) { l.zap.Errorw(message, pairs...) }
