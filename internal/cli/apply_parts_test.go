package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const inParts = `people: [{id: zoe, email: zoe@example.com}]
--- # next part
groups: [support]
types: [{id: request, statuses: [new, resolved], done: [resolved]}]
rules: [{id: support, type: request, groups: [support], statuses: [new], notify: [zoe]}]
--- # next part
people: [{id: zoe, groups: [support]}]
`

const unknownGroup = inParts + "--- # next part\npeople: [{id: zoe, groups: [nowhere]}]"

func TestApplyAFileInParts(t *testing.T) {
	sh := connected(t)
	before, copyKey := sh.ok("export"), sh.ok("workspace create copy")
	sh.fed(unknownGroup).fails("apply -", 3, `stdin:9: people[0].groups[0]: unknown group "nowhere"`)
	sh.fed(inParts).fails("apply - --dry-run", 3, "cannot preview a file in parts")
	require.Equal(t, before, sh.ok("export"))

	// Only the server knows of the rule billing, which needs a status that the second part removes.
	sh.fed(inParts).fails("apply -", 5, "Applied 1 of the file's 3 parts before this. Applying it again is safe")

	t.Setenv("ALLOT_KEY", sh.ok("workspace create pruned"))
	sh.fed("{groups: [old], people: [{id: asha}, {id: zoe, groups: [old]}]}").ok("apply -")
	sh.fed(inParts).says("apply - --prune", "removed group old removed person asha")
	sh.fed(inParts).says("apply - --prune", "No changes.")
	pruned := sh.ok("export")

	t.Setenv("ALLOT_KEY", copyKey)
	sh.fed(inParts).says("apply -", "added person zoe added group support added type request added rule support Made 4 changes")
	require.Equal(t, pruned, sh.ok("export"))
}

func TestSimulateAFileInParts(t *testing.T) {
	sh, rates := newShell(t), filepath.Join(t.TempDir(), "rates.yaml")
	require.NoError(t, os.WriteFile(rates, []byte("duration: 2h\narrivals: [{ticket: {type: request, group: support}, per_hour: 9, handling: 1m}]"), 0o600))
	for _, line := range []string{"simulate --today -", "simulate - --prune --today " + helpdesk} {
		line += " --json --traffic " + rates
		sh.fed(inParts).says(line, "zoe")
		sh.fed(unknownGroup).fails(line, 3, `stdin:9: people[0].groups[0]: unknown group "nowhere"`)
	}
}
