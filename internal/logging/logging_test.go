package logging_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/logging"
)

func TestTheSDKLogsFailuresButNotHangUps(t *testing.T) {
	var written strings.Builder
	log, err := logging.New(&written, "warn", "json")
	require.NoError(t, err)
	sdk := logging.Temporal(log)

	sdk.Info("below the level")
	sdk.Warn("stopping", "Error", context.Canceled)
	sdk.Warn("poll failed", "Error", errors.New("connection refused"))
	require.Regexp(t, `^{"level":"warn","ts":"[^"]+","msg":"poll failed","Error":"connection refused"}\n$`, written.String())
}
