package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/chaos/check"
)

func TestAShortRunWithOneOfEachFaultBreaksNoGuarantee(t *testing.T) {
	evidence, err := plan{seed: 1, commands: 3000, faults: 13, pace: 200, logf: t.Logf}.run(t.Context())
	require.NoError(t, err)

	seen := map[string]bool{}
	for _, event := range evidence.Log {
		seen[event.Kind], seen[event.How] = true, true
	}
	for _, want := range []string{"auto", "manual", "override", "offered", "activated", "completed", "closed", "notified"} {
		assert.True(t, seen[want], "the run was too tame: nothing in its log is %s", want)
	}

	// The checker is not blind to real evidence: it notices one assignment changing hands.
	i := slices.IndexFunc(evidence.Log, func(e check.Event) bool { return e.How == "auto" && e.Assignee != "" })
	evidence.Log[i].Assignee = "lead"
	assert.True(t, new(check.Checker).Check(evidence).Lasting())
}
