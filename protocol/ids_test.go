package protocol_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func ExampleWorkflowID() {
	fmt.Println(protocol.WorkflowID("", engine.Ref{Ticket: "Acme/app#12"}))
	fmt.Println(protocol.WorkflowID("Studio", engine.Ref{Ticket: "EP-1", Stage: "Dub:Hindi"}))
	// Output:
	// allot/default/ticket/Acme/app#12
	// allot/studio/stage/dub:hindi/EP-1
}

func TestAnIDReadsBackAsItsItem(t *testing.T) {
	for _, ref := range []engine.Ref{{Ticket: "a/b/c"}, {Ticket: "b/c", Stage: "a"}, {Ticket: "c", Stage: "a/b"}, {Ticket: "é", Stage: "dub:pt/br"}} {
		workspace, got := protocol.ParseID(protocol.WorkflowID("w", ref))
		require.Equal(t, "w", workspace)
		require.Equal(t, ref, got)
	}
}

func TestOnlyAnIDThatIsTooLongIsCut(t *testing.T) {
	stage := strings.Repeat("é", 50)
	fits := engine.Ref{Ticket: strings.Repeat("t", 190), Stage: stage}
	require.Equal(t, "allot/w/stage/"+stage+"/"+fits.Ticket, protocol.WorkflowID("w", fits))

	a := protocol.WorkflowID("w", engine.Ref{Ticket: fits.Ticket + "a", Stage: stage})
	b := protocol.WorkflowID("w", engine.Ref{Ticket: fits.Ticket + "b", Stage: stage})
	require.NotEqual(t, a, b)
	require.Equal(t, protocol.MaxID, utf8.RuneCountInString(a))
	workspace, ref := protocol.ParseID(a)
	require.Equal(t, "w", workspace)
	require.Zero(t, ref)
}
