package prompt

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

func TestPrompts(t *testing.T) {
	t.Parallel()
	item := engine.Item{Title: "{{.id}} & <b>", Fields: engine.Fields{"tags": []any{"a", "b"}}, Input: []byte(`{"words": 300}`)}
	prompt, err := Render(`{{.title}}|{{.input}}|{{.input.words}}|{{.fields.none}}|{{range .fields.tags}}{{.}};{{end}}|{{.ticket.id}}`, item, engine.Item{ID: "t1"})
	require.NoError(t, err)
	assert.Equal(t, `{{.id}} & <b>|{"words":300}|300||a;b;|t1`, prompt)

	for _, endless := range []string{`{{range 1000000000000}}{{end}}`, `{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`} {
		_, err := Render(endless, item, item)
		assert.Error(t, err, endless)
	}
}

func TestOrdinaryPromptsFitTheLimits(t *testing.T) {
	t.Parallel()
	item := engine.Item{
		Title: "Pilot <1>", Weight: 2, Fields: engine.Fields{"genre": "comedy", "cast": []any{"ana", "bo"}, "budget": json.Number("12.5"), "blank": nil},
		Input: []byte(`{"scenes": [{"n": 1, "lines": ["hi", "ho"]}, {"n": 2, "lines": []}]}`),
	}
	for prompt, want := range map[string]string{
		`Write a first draft of "{{.title}}", a {{.fields.genre}}.`:                                                  `Write a first draft of "Pilot <1>", a comedy.`,
		`{{printf "%-8s|%.3s|%5.1f|%q|100%%" .fields.genre .title .fields.budget.Float64 .fields.cast}}`:             `comedy  |Pil| 12.5|["ana" "bo"]|100%`,
		`{{printf "%[2]s %[1]s %[2]s" "a" "b"}} {{printf "%*d" 3 7}} {{.title | printf "%s!"}}`:                      `b a b   7 Pilot <1>!`,
		`{{range .input.scenes}}{{.n}}:{{range $i, $l := .lines}}{{$i}}{{$l}}{{else}}-{{end}};{{end}}`:               `1:0hi1ho;2:-;`,
		`{{range $a := .fields.cast}}{{range $.fields.cast}}{{if ne $a .}}{{$a}}>{{.}} {{end}}{{end}}{{end}}`:        `ana>bo bo>ana `,
		`{{range .fields.none}}x{{else}}none{{end}} {{range .fields.blank}}x{{else}}blank{{end}}`:                    `none blank`,
		`{{range .weight.Int64}}*{{end}} {{range .fields.cast}}{{.}}{{break}}{{end}}`:                                `** ana`,
		`{{if eq .fields.none "a"}}a{{else if .fields.genre | eq "drama" | not}}b{{end}}`:                            `b`,
		`{{if and (gt .fields.budget.Float64 10.0) (lt (len .title) 20)}}{{index .fields.cast 1}}{{end}}`:            `bo`,
		`{{html .title}} {{js .title}} {{urlquery .title}} {{json .title}} {{print 1 2 nil}}{{println}}`:             "Pilot &lt;1&gt; Pilot \\u003C1\\u003E Pilot+%3C1%3E \"Pilot <1>\" 1 2 <nil>\n",
		`{{$t := slice .title 0 5}}{{with .fields}}{{$t}} {{or .none .genre}} {{(index $.input.scenes 0).n}}{{end}}`: `Pilot comedy 1`,
	} {
		got, err := Render(prompt, item, item)
		assert.NoError(t, err, prompt)
		assert.Equal(t, want, got, prompt)
	}
}

func TestAMistakeInAPromptIsQuotedAsWritten(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]string{
		"\n{{range .title}}{{end}}": `prompt:2:8: executing "prompt" at <.title>: range can't iterate over Pilot`,
		"{{if eq .title 1}}{{end}}": `at <eq (.title) 1>: error calling eq: incompatible types`,
	} {
		_, err := Render(prompt, engine.Item{Title: "Pilot"}, engine.Item{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAPromptCanShowTheLargestInput(t *testing.T) {
	t.Parallel()
	list := func(entry string) string {
		return "[" + strings.Repeat(entry+",", engine.MaxPayloadBytes/(len(entry)+1)-1) + entry + "]"
	}
	text := `"` + strings.Repeat("<", engine.MaxPayloadBytes-2) + `"`
	for _, c := range [][2]string{
		{`{{.input}}`, list("1")}, {`{{json .}}`, list(`{"a":1}`)}, {`{{printf "%s: %q" .title .input}}`, text}, {`{{html .input}}`, text},
		{`{{range .input}}{{if ne .text ""}}{{printf "%6s" .at}} {{.text}}{{end}}{{end}}`, list(`{"at":1234,"text":"A line of some subtitles."}`)},
	} {
		got, err := Render(c[0], engine.Item{Input: []byte(c[1])}, engine.Item{})
		assert.NoError(t, err, c[0])
		assert.Greater(t, len(got), engine.MaxPayloadBytes/2, c[0])
	}
}

// It counts all that the process allocates, so it does not run in parallel.
func TestNoPromptTakesMuchMemoryOrManySteps(t *testing.T) {
	const steps, text, long, deep = "more than 250,000 steps", "more than 4 MiB of text", "longer than 1 MiB", "more than 50 levels"
	keys := map[string]int{}
	for i := range 500 {
		keys[fmt.Sprint("key", i)] = i
	}
	item := engine.Item{Input: []byte(show.JSON(map[string]any{
		"list": make([]int, 1000), "keys": keys, "count": 1 << 62, "a": strings.Repeat("<", 60_000), "b": strings.Repeat("<", 60_000),
		"number": json.RawMessage("1." + strings.Repeat("0", 60_000)),
	}))}
	repeat := strings.Repeat
	nested := func(levels int, over, body string) string {
		return repeat("{{with $}}{{range .input."+over+"}}", levels) + body + repeat("{{end}}{{end}}", levels)
	}
	twentyThousand := func(body string) string { return repeat(nested(1, "list", body), 20) }
	for name, c := range map[string]struct{ prompt, cause string }{
		"doubled printf":   {`{{$a := printf "%1000000s" ""}}` + repeat(`{{$a = printf "%s%s" $a $a}}`, 9), text},
		"doubled print":    {`{{$a := "x"}}` + repeat(`{{$a = print $a $a}}`, 28), text},
		"doubled in range": {`{{$a := "x"}}{{range .input.list}}{{$a = println $a $a}}{{end}}`, text},
		"many arguments":   {`{{$a := print` + repeat(" .input.a", 2000) + `}}`, text},
		"many widths":      {`{{$a := printf "` + repeat("%999999[1]d", 200) + `" 1}}`, text},
		"width by a star":  {`{{$a := printf "` + repeat("%[1]*[1]d", 200) + `" 999999}}`, text},
		"width of a list":  {`{{$a := printf "%200000v" .input.list}}`, text},
		"hidden width":     {`{{$a := printf "%[a]%%200000v" .input.list}}`, text},
		"precision":        {`{{$a := printf "` + repeat("%.999999[1]f", 200) + `" 1.5}}`, text},
		"reused argument":  {`{{$a := printf "` + repeat("%[1]s", 2000) + `" .input.a}}`, text},
		"json chain":       {`{{$a := .title` + repeat(" | json", 26) + `}}`, text},
		"js chain":         {`{{$a := "\\"` + repeat(" | js", 26) + `}}`, text},
		"html chain":       {`{{$a := .input.a` + repeat(" | html", 100) + `}}`, text},
		"urlquery chain":   {`{{$a := .input.a` + repeat(" | urlquery", 100) + `}}`, text},
		"kept variables":   {repeat(`{{$a := text $}}`, 1000), text},
		"output":           {nested(1, "list", "{{$.input.a}}"), long},
		"plain output":     {nested(1, "list", repeat("x", 2000)), long},

		"nested ranges":           {nested(4, "list", ""), steps},
		"nested over a map":       {nested(4, "keys", ""), steps},
		"sorted and left":         {nested(1, "list", nested(1, "keys", "{{break}}")), steps},
		"empty ranges":            {nested(1, "list", repeat("{{range $.none}}{{end}}", 1000)), steps},
		"continue":                {nested(2, "list", "{{continue}}"), steps},
		"range of a number":       {`{{range .input.count.Int64}}{{end}}`, steps},
		"range of a literal":      {`{{with 1000000000000}}{{range .}}{{end}}{{end}}`, steps},
		"defined as itself":       {`{{define "prompt"}}` + nested(4, "list", "") + `{{end}}`, steps},
		"comparisons":             {twentyThousand(`{{if eq $.input.a $.input.b}}{{end}}`), steps},
		"piped comparisons":       {twentyThousand(`{{if $.input.a | lt ""}}{{end}}`), steps},
		"long keys":               {twentyThousand(`{{if index $.input.keys $.input.a}}{{end}}`), steps},
		"long numbers":            {twentyThousand(`{{if $.input.number.Float64}}{{end}}`), steps},
		"numbers without a range": {repeat(`{{if $.input.number.Float64}}{{end}}`, 1500), steps},
		"tiny numbers":            {nested(1, "list", repeat(`{{$a := printf "%.20g" 5e-324}}`, 5)), steps},
		"long names":              {nested(1, "list", "{{$."+repeat("a", 60_000)+"}}"), steps},
		"many variables":          {repeat(`{{$b := 1}}`, 3000) + twentyThousand(`{{if $}}{{end}}`), steps},
		"silent printf":           {twentyThousand(`{{printf "%.0s" $.input.list}}`), steps},

		"deep ranges":      {nested(1000, "list", ""), deep},
		"deep parentheses": {"{{" + repeat("(", 1000) + "1" + repeat(")", 1000) + "}}", deep},
		"block":            {`{{block "a" .}}{{template "a" .}}{{end}}`, "cannot call another template"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Render(c.prompt, item, engine.Item{})
			runtime.ReadMemStats(&after)
			assert.ErrorContains(t, err, c.cause)
			assert.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(24), "MiB allocated, garbage included")
		})
	}
}
