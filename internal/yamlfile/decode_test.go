package yamlfile_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

func decode[T any](text string) (v T, err error) {
	err = yamlfile.Unmarshal("f.yaml", text, &v)
	return v, err
}

func asJSON[T any](t *testing.T, text string) string {
	t.Helper()
	v, err := decode[T](text)
	require.NoError(t, err)
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

func TestScalarsFollowTheirTarget(t *testing.T) {
	for text, want := range map[string]string{
		`groups: [007, no, 1.10, true, 0x1F, 2027-03-01, 1e3]`:            `{"groups":["007","no","1.10","true","0x1F","2027-03-01","1e3"]}`,
		`people: [{id: 007, name: No, ready: yes, active: True}]`:         `{"people":[{"id":"007","name":"No","ready":true,"active":true}]}`,
		`people: [{ready: "off", max_active: "5", email: ~}]`:             `{"people":[{"email":null,"max_active":5,"ready":false}]}`,
		`people: [{max_active: 010}, {max_active: +5.0}]`:                 `{"people":[{"max_active":10},{"max_active":5}]}`,
		`people: [{attendance: {2027-03-01: present}}]`:                   `{"people":[{"attendance":{"2027-03-01":"present"}}]}`,
		`people: [{skills: {1: [2, 3]}}]`:                                 `{"people":[{"skills":{"1":["2","3"]}}]}`,
		`people: [{shifts: [{date: 2027-03-06, from: 22:00, to: 6:00}]}]`: `{"people":[{"shifts":[{"date":"2027-03-06","from":"22:00","to":"6:00"}]}]}`,
		`rules: [{id: 1, after: 0, offer: 1h 30m}]`:                       `{"rules":[{"id":"1","offer":"1h30m"}]}`,
		`webhooks: [{id: w, url: http://example.com/a?b=1}]`:              `{"webhooks":[{"id":"w","url":"http://example.com/a?b=1"}]}`,
	} {
		require.Equal(t, want, asJSON[engine.Workspace](t, text), text)
	}
}

func TestFreeValuesKeepWhatWasTyped(t *testing.T) {
	for text, want := range map[string]string{
		`version: 18446744073709551615`:                          `{"version":18446744073709551615}`,
		`fields: {a: 123456789012345678901234567890, b: 1.10}`:   `{"fields":{"a":123456789012345678901234567890,"b":1.10}}`,
		`fields: {a: 007, b: "7", c: !!str 7, d: no, e: True}`:   `{"fields":{"a":"007","b":"7","c":"7","d":"no","e":true}}`,
		`fields: {a: 2027-03-01, b: 22:00, c: .inf, d: , e: []}`: `{"fields":{"a":"2027-03-01","b":"22:00","c":".inf","d":null,"e":[]}}`,
		`created_at: 2027-03-01 09:00:00 +05:30`:                 `{"created_at":"2027-03-01T09:00:00+05:30"}`,
		`created_at: 2027-03-01T09:00:00+0530`:                   `{"created_at":"2027-03-01T09:00:00+05:30"}`,
		`created_at: 2027-03-01T09:00Z`:                          `{"created_at":"2027-03-01T09:00:00Z"}`,
	} {
		require.Equal(t, want, asJSON[engine.Ticket](t, text), text)
	}
}

func TestAnchorsAndMerges(t *testing.T) {
	require.JSONEq(t, `{"groups":["a"],"people":[
		{"id":"x","groups":["a"],"ready":true}, {"id":"y","groups":["a"],"ready":false}, {"id":"x","name":"Z","groups":["a"],"ready":true}]}`,
		asJSON[engine.Workspace](t, `
groups: &all [a]
people:
  - &x {id: x, groups: *all, ready: true}
  - &y {<<: *x, id: y, ready: false}
  - {<<: [*x, *y], name: Z}`))
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	const clean = "groups:\n  - Zoë 😀\n  - a/b\n"
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":           string(wide),
		"document markers": "---\n" + clean + "---\n# nothing more\n",
		"JSON":             "\ufeff{\r\n\t\"groups\": [\"Zo\\u00eb \\ud83d\\ude00\", \"a\\/b\"]\r\n}",
	} {
		require.Equal(t, `{"groups":["Zoë 😀","a/b"]}`, asJSON[engine.Workspace](t, text), name)
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n  - id: r\n    max_activ: 3":     `f.yaml:3: rules[0].max_activ: unknown key "max_activ"; did you mean "max_active"?`,
		"{\n\"rules\": [\n{\"pik\": 1}]}":         `f.yaml:3: rules[0].pik: unknown key "pik"; did you mean "pick"?`,
		"people:\n  - id: a\n    ready: maybe":    `f.yaml:3: people[0].ready: must be true or false`,
		"people:\n  - id: a\n    max_active: 2.5": `f.yaml:3: people[0].max_active: must be a whole number`,
		"groups: []\nrules:\n  id: r":             `f.yaml:2: rules: must be a list`,
		"rules:\n  - offer: 45":                   `f.yaml:2: rules[0].offer: "45" is not a duration`,
		"groups: [a]\ntypes: []\ngroups: [b]":     `f.yaml:3: groups: this key is given twice`,
		"groups:\n  - a\n b: c":                   `f.yaml:3: not valid YAML: did not find expected key`,
		"types: []\ngroups: [a, b\npeople: []":    `f.yaml:3: not valid YAML: did not find expected ',' or ']' while parsing a flow sequence that begins on line 2`,
		"groups:\n\t- a":                          `f.yaml:2: not valid YAML: found character that cannot start any token; on line 2, indent with spaces, not tabs`,
		"types: []\ngroups: *all":                 `f.yaml:2: not valid YAML: unknown anchor 'all'`,
		"types: []\n\ngroups: [Zo\xeb, a]\n":      `f.yaml:3: invalid trailing UTF-8 octet (value: 44); save the file as plain UTF-8 text`,
		"types: []\ngroups: [!lead ]":             `f.yaml:2: !lead is a YAML tag`,
		"agents:\n  - prompt: {{.title}}":         `f.yaml:2: a key must be text; put quotes around`,
		"people:\n  - <<: 5":                      `f.yaml:2: << merges a map`,
		"groups: &a [*a]":                         `f.yaml:1: the alias *a lies inside what it refers to`,
		"groups: [a]\n---\ngroups: [b]":           `f.yaml:3: a second document begins here`,
		"types:\n  - id:\u00a0a\n    done: []":    `on line 2, replace the no-break space`,
		"\n// why\n{\n\"groups\": []}":            `on line 2, begin a comment with #`,
		"# nothing\n":                             `f.yaml: the file is empty`,
		"- a":                                     `f.yaml:1: must be an object`,
	} {
		_, err := decode[engine.Workspace](text)
		require.ErrorContains(t, err, want, text)
		require.Equal(t, engine.Invalid, engine.CodeOf(err), text)
	}
}

func TestLocate(t *testing.T) {
	doc, err := yamlfile.Read("f.yaml", strings.NewReader(`people:
  - id: a
  - id: b
    skills:
      v1: [a]
      v1.2:
        - x
        - y
      7: [z]
      Genre: [drama]
`))
	require.NoError(t, err)
	for field, line := range map[string]int{
		"": 1, "people[1]": 3, "people[1].email": 3, "people[9].id": 1, "people[1].skills.v1[0]": 5,
		"people[1].skills.v1.2[1]": 8, "people[1].skills[7][0]": 9, "people[1].skills.7": 9, "people[1].skills.genre[0]": 10,
	} {
		refusal := engine.Errorf(engine.Conflict, field, "no")
		require.EqualError(t, doc.Locate(refusal), fmt.Sprintf("f.yaml:%d: %v", line, refusal))
	}
}

// allocated stands in for time, which a loaded machine would blur.
func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHostileFilesAreRefusedInLittleMemory(t *testing.T) {
	laughs, merges, chain := "a0: &a0 [x, x]\n", "a0: &a0 {k: v}\n", "a0: &a0 []\n"
	for i := 1; i < 200; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
		chain += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	for text, want := range map[string]string{
		laughs: "over the limit of 32 MiB",
		merges: "over the limit of 32 MiB",
		chain:  "limit of 100 levels",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 1000) + "]": "over the limit of 32 MiB",
		strings.Repeat("[", 500) + strings.Repeat("]", 500):                                   "limit of 100 levels",
		strings.Repeat("[", 1<<20):  "max depth",
		strings.Repeat("- ", 1<<20): "max depth",
	} {
		used := allocated(func() {
			_, err := decode[any](text)
			require.ErrorContains(t, err, want)
		})
		require.Less(t, used, uint64(64<<20), want)
	}
	_, err := decode[any](strings.Repeat(" ", engine.MaxRequestBytes+1))
	require.Equal(t, engine.TooLarge, engine.CodeOf(err))
}

func TestCostGrowsWithTheFile(t *testing.T) {
	cost := func(people int) uint64 {
		var text strings.Builder
		text.WriteString("people:\n")
		for i := range people {
			fmt.Fprintf(&text, "  - {id: p%d, groups: [support], ready: yes}\n", i)
		}
		return allocated(func() {
			file, err := decode[engine.Workspace](text.String())
			require.NoError(t, err)
			require.Len(t, file.People, people)
		})
	}
	require.Less(t, cost(engine.MaxPeople), 15*cost(engine.MaxPeople/10))
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		"groups: [a]\npeople:\n  - &p {id: 007, ready: yes, attendance: {2027-03-01: present}}\n  - {<<: *p, max_active: +5}",
		`{"rules": [{"id": "r", "offer": "45s", "order": [{"by": "priority"}]}]}`,
		"? [a]\n: b", "a: !!bool x", "<<: [{}, {<<: {}}]", "\xff\xfea\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decode[engine.Workspace](text); err != nil {
			require.NotEmpty(t, engine.CodeOf(err), "%v", err)
			require.Regexp(t, `^f\.yaml(:\d+)?: `, err.Error())
			require.NotContains(t, err.Error(), "not valid JSON")
		}
	})
}
