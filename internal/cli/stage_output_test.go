package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func inTheStudio(t *testing.T) shell {
	sh := connected(t)
	sh.fed(`
types:
  - id: episode
    statuses: [open]
    stages: [script, review]
    outputs: {review: [{id: approved, kind: boolean, required: true}, {id: notes, kind: text}, {id: faults, kind: multiselect, options: [sound, pace]}]}
agents: [{id: checker, kind: webhook, url: "http://127.0.0.1:9/secret"}]`).ok("apply -")
	sh.ok("ticket create e1 --type episode")
	sh.ok("stage activate e1 review:final")
	return sh
}

func TestCompletingWithDeclaredFields(t *testing.T) {
	sh := inTheStudio(t)
	const complete = "stage complete e1 review:final "
	sh.fails(complete+"--field notes=fine", 3, "output.approved: is required")
	sh.fails(complete+"--field approved=perhaps", 3, "must be true or false")
	sh.fails(complete+"--field approved=true --output fine", 2, "[field output]")
	sh.says("__complete "+complete+"--field a", "approved= :6")
	sh.says("__complete "+complete+"--field approved=", "approved=true approved=false :4")
	sh.says("__complete "+complete+"--field faults=s", "faults=sound :4")
	item := sh.item(complete + "--field approved=no --field notes=slow,flat --field faults=sound,pace")
	require.JSONEq(t, `{"approved": false, "notes": "slow,flat", "faults": ["sound", "pace"]}`, string(item.Output))
}

func TestAnOutputIsJSONIfItWasTypedAsJSON(t *testing.T) {
	sh := inTheStudio(t)
	for typed, want := range map[string]string{`{"approved": true}`: `{"approved": true}`, "Looks fine": `"Looks fine"`} {
		sh.ok("stage activate e1 script")
		sh.fails("stage complete e1 script --field approved=true", 3, "give --output")
		require.JSONEq(t, want, string(sh.item("stage complete e1 script --output", typed).Output))
	}
}

func TestASupervisorAssignsToAnAgent(t *testing.T) {
	sh := inTheStudio(t)
	t.Setenv("ALLOT_KEY", strings.TrimSpace(sh.ok("key create --role supervisor")))
	sh.says("__complete assign e1 --agent c", "checker")
	sh.fails("assign e1 asha --agent checker", 2, "give one of")
	sh.fails("assign e1 --agent=", 2, "give one of")
	sh.fails("assign e1 --agent cheker", 3, `did you mean "checker"`)
	sh.says("assign e1 --stage review:final --agent checker", "e1/review:final is assigned to agent checker.")
}
