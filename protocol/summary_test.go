package protocol_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/converter"
	"google.golang.org/protobuf/proto"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func TestTextCannotLeaveItsCodeSpan(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "`  `",
		"[a](b) <i> **c**":       "`[a](b) <i> **c**`",
		"one\n\n# two\u2028\x00": "`one  # two  `",
		"`a` ``b":                "``` `a` ``b ```",
		strings.Repeat("é", 21):  "`" + strings.Repeat("é", 20) + "…`",
	} {
		assert.Equal(t, want, protocol.Literal(text, 40))
	}
}

func TestASummaryLeavesACodecRoomInTemporalsLimit(t *testing.T) {
	for _, unit := range []string{"a", "<", "`", `"`, "語", "😀", "\xff", "\u2029"} {
		name := strings.Repeat(unit, 300)
		payload, err := converter.GetDefaultDataConverter().ToPayload(protocol.Summary(name, engine.Ref{Ticket: name, Stage: name}))
		require.NoError(t, err)
		assert.Less(t, proto.Size(payload), 400-150, unit)
	}
}
