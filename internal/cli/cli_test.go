package cli_test

import (
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api/apitest"
	"github.com/allot/allot/internal/devdir"
)

func TestMistakesOfUsage(t *testing.T) {
	sh := newShell(t)
	sh.fails("tiket", 2, "Did you mean this?")
	sh.fails("ticket craete", 2, `did you mean "create"?`)
	sh.fails("stage activate e1", 2, "STAGE is missing")
	sh.fails("why t1 t2", 2, `unexpected argument "t2"`)
	sh.fails("assign t1", 2, "one of a PERSON, --agent and --queue")
	sh.fails("ticket create t1 --weight heavy", 2, "must be a whole number")
	sh.fails("ticket create t1 --field amount", 2, "must be name=value")
	sh.fails("stage activate e1 dub --input {a:1}", 2, "--input")
	sh.fails("key create", 2, `"role" not set`)
}

func TestFindingTheServer(t *testing.T) {
	sh, root := newShell(t), apitest.Start(t)
	sh.fails("queue", 7, "start one with 'allot dev'")

	folder := t.TempDir()
	dir, err := devdir.Claim(folder)
	require.NoError(t, err)
	defer dir.Release()
	require.NoError(t, dir.Publish(devdir.Info{URL: root.URL, Key: root.Key}))
	sh.says("queue --data "+folder, "RULE")
	t.Setenv("ALLOT_DATA", folder)
	sh.says("queue", "RULE")

	gone := httptest.NewServer(nil)
	gone.Close()
	sh.fails("queue --server "+gone.URL, 6, "set ALLOT_KEY")
	sh.fails("queue --server allot.test:8080", 3, "is not a server's address")
	t.Setenv("ALLOT_KEY", "wrong")
	sh.fails("queue", 6, "key")
	sh.fails("queue --server "+gone.URL, 7, "cannot reach "+gone.URL)
}

func TestApplyAndExport(t *testing.T) {
	sh := connected(t)
	sh.says("apply "+helpdesk, "No changes.")
	sh.ok("ticket create t1 --type request --group support")

	online := sh.fed("people: [{id: asha, presence: online}]")
	online.says("apply - --dry-run", "changed person asha ITEM WOULD GO TO RULE t1 asha support Dry run: it would make 1 change and assign 1 item.")
	require.False(t, sh.item("ticket show t1").Held())
	online.says("apply -", "Made 1 change and assigned 1 item.")

	sh.fed("people:\n  - id: ben\n    groups:\n      - support\n      - biling").
		fails("apply -", 3, `stdin:5: people[0].groups[1]: unknown group "biling"; did you mean "billing"?`)
	sh.fails("apply nowhere.yaml", 1, "nowhere.yaml: no such file")

	sh.fed(`
presence_ttl: 2m
people: [{id: 007, name: "No: #1", active: false, timezone: Asia/Kolkata, shifts: [{days: [mon], from: 22:00, to: 06:00}],
  leave: [{from: 2027-06-02}], attendance: {2027-03-01: present}, skills: {language: [hindi]}, levels: {language: {hindi: 3}}}]
agents: [{id: bot, kind: openai, url: "https://example.com/v1", model: m, prompt: "Answer:\n{{.title}}\n"}]
`).ok("apply -")
	export := sh.ok("export")
	require.NotContains(t, export, "presence: online")
	sh.fed(export).says("apply - --prune", "No changes.")
	sh.fed(sh.ok("export --json")).says("apply - --prune", "No changes.")

	t.Setenv("ALLOT_KEY", sh.ok("workspace create copy"))
	sh.fed(export).ok("apply -")
	require.Equal(t, export, sh.ok("export"))
	sh.fed("webhooks: [{id: tracker, url: https://example.com/events}]").ok("apply -")
	sh.says("webhook list", "tracker https://example.com/events")
	sh.says("apply --prune "+helpdesk, "removed agent bot")
}

func TestTickets(t *testing.T) {
	sh := connected(t)
	sh.says("ticket create a/b#1 --type request --group support --field amount=5", "a/b#1 has no holder (none_online). Nobody")
	sh.says("queue", "support default 1")
	sh.says("queue support", "a/b#1 support new none - none_online")
	sh.says("why a/b#1", "Under rule support (least-loaded) now, place 1 of 1")
	sh.says("person update asha --presence online", "asha is online, with a load of 1.")
	sh.says("why a/b#1", "Assigned to asha by rule support, least-loaded (1 of 3")
	sh.says("person show asha", "a/b#1 support new none asha")
	sh.says("assign a/b#1 lead --note escalated", "a/b#1 is assigned to lead.")
	sh.says("timeline a/b#1", "escalated")
	sh.says("person release lead", "a/b#1 is assigned to asha. Released 1 item.")

	item := sh.item("ticket update a/b#1 --field amount= --field tag[]=x --field tag[]=y --locked --weight 2 --group", "")
	require.Equal(t, engine.Fields{"tag": []any{"x", "y"}}, item.Fields)
	require.Equal(t, []any{engine.Name(""), true, 2}, []any{item.Group, item.Locked, item.Weight})
	sh.says("assign a/b#1 --queue", "has no holder (locked)")
	sh.says("ticket close a/b#1", "a/b#1 is resolved.")
	require.NotContains(t, sh.ok("ticket list"), "a/b#1")
	sh.says("ticket list --status resolved", "a/b#1")

	sh.fails("ticket create a/b#1 --type request", 5, "a/b#1")
	sh.fails("ticket create t2 --type reqest", 3, `did you mean "request"?`)
	sh.says("ticket delete a/b#1", "a/b#1 is deleted.")
	sh.fails("ticket show a/b#1", 4, "a/b#1")
}

func TestStagesAndOffers(t *testing.T) {
	sh := connected(t)
	sh.fed(`
types: [{id: episode, statuses: [open], stages: [dub], fields: [{id: language, kind: dropdown, options: [hindi, tamil]}]}]
rules: [{id: dub, type: episode, stage: dub, role: voice, language: language, offer: 1h}]`).ok("apply -")
	sh.says("person add cy --roles voice --skill language=hindi,tamil --max-active 2", "cy is offline, with a load of 0/2.")
	sh.ok("person add di --roles voice --skill language=hindi")
	sh.ok("ticket create e1 --type episode")

	sh.says(`stage activate e1 dub:hindi --field language=hindi --input {"take":1}`, "e1/dub:hindi is offered to cy")
	sh.says("offer decline e1 --stage dub:hindi --person cy", "is offered to di")
	sh.says("offer accept e1 --stage dub:hindi --person di", "e1/dub:hindi is assigned to di.")
	sh.fails("stage complete e1 dub:hindi --instance 2", 5, "instance")
	sh.says("stage complete e1 dub:hindi --output done", "e1/dub:hindi is completed.")
	sh.says("stage show e1 dub:hindi", `input {"take":1} output "done"`)
	sh.ok("stage activate e1 dub:hindi")
	sh.says("stage cancel e1 dub:hindi", "is cancelled.")
	sh.says("stage list e1", "dub:hindi 2 cancelled")
	sh.says("person remove cy", "cy is removed.")
	sh.says("person list --role voice", "LOAD di - - offline 0")
}

func TestKeys(t *testing.T) {
	sh := connected(t)
	sh.says("link --role member --person asha", "http://allot.test/")
	key := strings.TrimSpace(sh.ok("key create --role member --person asha"))
	list := sh.ok("key list")
	require.NotContains(t, list, key)

	t.Setenv("ALLOT_KEY", key)
	sh.says("person update asha --ready", "asha is offline, ready")
	sh.ok("person heartbeat asha")
	sh.fails("person update ben --ready", 6, "member")

	t.Setenv("ALLOT_KEY", apitest.RootKey)
	sh.says("key revoke "+strings.Fields(strings.Split(list, "\n")[1])[0], "is revoked.")
	sh.says("workspace list", "default")
	t.Setenv("ALLOT_KEY", key)
	sh.fails("queue", 6, "key")
}

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	sh := connected(t)
	const title = "a\x1b[2Jb\nc\td\u202e"
	require.Equal(t, title, sh.item("ticket create t1 --type request --title", title).Title)
	for _, line := range []string{"ticket list", "ticket show t1"} {
		require.Contains(t, sh.ok(line), `a\x1b[2Jb\nc\td\u202e`)
	}
}

func TestCompletionAsksTheServer(t *testing.T) {
	sh := connected(t)
	sh.ok("ticket create t1 --type request")
	sh.ok("ticket create u1 --type request")
	sh.says("__complete why t", "t1 :4")
	require.Equal(t, "asha\n:4\n", sh.ok("__complete assign t1 a"))
	sh.says("__complete ticket update t1 --status in", "in-progress :4")
	sh.says("__complete queue b", "billing :4")
}

func TestTestReportsEveryScenario(t *testing.T) {
	sh := newShell(t)
	require.Contains(t, sh.ok("test", recipes(t)...), "10 passed, 0 failed.")

	stdout, _, code := sh.fed("name: bad\nsteps: [{delete: t1}]\n---\nsteps: []").run("test - nowhere.yaml")
	require.Equal(t, 1, code)
	require.Regexp(t, `^FAIL  bad\n +stdin:2: step 1 \(delete\): .*\nok    scenario 2\nFAIL  nowhere.yaml\n.*\n1 passed, 2 failed.\n$`, stdout)
}

func TestEveryCommandHasAnExampleAndIsDocumented(t *testing.T) {
	sh := newShell(t)
	page, err := os.ReadFile("../../docs/cli.md")
	require.NoError(t, err)
	var visit func(path string)
	visit = func(path string) {
		help := sh.ok(path + " --help")
		if !strings.Contains(help, "[command]") {
			require.Contains(t, help, "Examples:", path)
			require.True(t, strings.Contains(string(page), "`allot"+path), "docs/cli.md lacks allot%s", path)
			return
		}
		for line := range strings.Lines(sh.ok("__complete"+path, "")) {
			if name, _, ok := strings.Cut(line, "\t"); ok && name != "help" && name != "completion" && name[0] != '-' {
				visit(path + " " + name)
			}
		}
	}
	visit("")
}
