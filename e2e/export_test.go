package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
)

func TestAnExportLoadsAndSimulatesAfterFieldsAreRemoved(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	newWorkspace := func() func(args ...string) string {
		_, c := a.Workspace(t)
		return func(args ...string) string {
			out := harness.Command(t, []string{"ALLOT_URL=" + a.URL, "ALLOT_KEY=" + c.Key}, args...)
			require.Zero(t, out.Code, "allot %v: %s", args, out.Stderr)
			return out.Stdout
		}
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
