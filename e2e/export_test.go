package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
)

// outputOf runs a command that must succeed, in the client's workspace.
func outputOf(t *testing.T, c *client.Client, args ...string) string {
	out := harness.Command(t, []string{"ALLOT_URL=" + c.URL, "ALLOT_KEY=" + c.Key}, args...)
	require.Zero(t, out.Code, "allot %v: %s", args, out.Stderr)
	return out.Stdout
}

func TestAnExportLoadsAndSimulatesAfterFieldsAreRemoved(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	newWorkspace := func() func(args ...string) string {
		_, c := a.Workspace(t)
		return func(args ...string) string { return outputOf(t, c, args...) }
	}
	old, fresh := newWorkspace(), newWorkspace()
	old("apply", writeFile(t, "before.yaml", `
groups: [support]
types: [{id: request, statuses: [new], fields: [{id: amount, kind: number}, {id: language, kind: dropdown, options: [english, hindi]}]}]
people: [{id: asha, groups: [support], skills: {language: [english, hindi]}}]
rules: [{id: support, type: request, groups: [support], statuses: [new], language: language, order: [{by: amount}]}]`))
	old("import", "tickets", writeFile(t, "tickets.csv", "id,type,group,language,amount\nt1,request,support,hindi,5\n"))
	old("apply", writeFile(t, "after.yaml", "types: [{id: request, statuses: [new], fields: [{id: language, kind: dropdown, options: [english]}]}]"))

	export := old("export")
	fresh("apply", writeFile(t, "export.yaml", export))
	assert.Equal(t, export, fresh("export"))
	fresh("import", "people", writeFile(t, "people.csv", old("export", "people")))
	for _, flag := range []string{"--rules-of-the-time=false", "--rules-of-the-time"} {
		assert.Regexp(t, `"as_recorded": ?1\b`, old("simulate", "--json", flag))
	}
}

func TestAnExportOverTheLimitOfAFileLoadsAndSimulates(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	_, old := a.Workspace(t)
	_, fresh := a.Workspace(t)
	// Long names reach the size with far fewer values to parse than years of attendance would.
	for request := range 2 {
		var file engine.Workspace
		for i := range 300 {
			file.People = append(file.People, engine.Person{ID: fmt.Sprint("p", request, "-", i), Name: engine.Set(strings.Repeat("x", 60_000))})
		}
		_, err := old.Do(t.Context(), engine.Apply{File: file})
		require.NoError(t, err)
	}
	outputOf(t, old, "apply", "../examples/helpdesk.yaml")
	outputOf(t, old, "ticket", "create", "t1", "--type", "request", "--group", "support")

	export := outputOf(t, old, "export")
	require.Greater(t, len(export), engine.MaxRequestBytes)
	path := writeFile(t, "export.yaml", export)
	outputOf(t, fresh, "apply", path)
	assert.True(t, export == outputOf(t, fresh, "export"), "the copy's export differs") // Equal would print both
	outputOf(t, old, "simulate", path)
}
