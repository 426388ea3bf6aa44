package yamlfile_test

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

func TestMarshalWritesAsAPersonWould(t *testing.T) {
	const text = `groups: [support, "no", "007"]
people:
  - {id: lead, email: lead@example.com, ready: true}
  - id: asha
    name: Asha Rao
    max_active: 8
    timezone: Asia/Kolkata
    shifts:
      - {days: [mon, tue], from: "22:00", to: "06:00"}
    attendance: {"2027-03-01": present}
agents:
  - id: drafter
    kind: openai
    prompt: |
      Write a draft.
      Title: {{.title}}
    timeout: 10m
`
	file, err := decode[engine.Workspace](text)
	require.NoError(t, err)
	written, err := yamlfile.Marshal(file)
	require.NoError(t, err)
	require.Equal(t, text, string(written))
}

func TestMarshalReadsBackAtAnyLength(t *testing.T) {
	for _, length := range []int{0, 1, 500} {
		var file engine.Workspace
		for i := range length {
			file.People = append(file.People, engine.Person{ID: fmt.Sprint(i), Name: engine.Set("two\nlines\n")})
		}
		written, err := yamlfile.Marshal(file)
		require.NoError(t, err)
		read, err := decode[engine.Workspace](string(written))
		require.NoError(t, err)
		require.Equal(t, file, read)
	}
}

func FuzzMarshal(f *testing.F) {
	for _, seed := range []string{
		"", "null", "~", "Yes", "<<", "1e3", " a", "a ", "a: b", "a #b", "- a", "*a", "---", "a\n", "\na", "a\n\n", "a \n b\n ",
		"a\r\nb", "a\tb", "a\n---\nb", "\u0085", "\u2028", "\ufeff", "\x00", "😀", "Zoë", "a\n\ufffe",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		want := map[string]any{text: []any{text, map[string]any{text: text}}, "last": text}
		written, err := yamlfile.Marshal(want)
		require.NoError(t, err)
		got, err := decode[map[string]any](string(written))
		require.NoError(t, err, "%s", written)
		require.Equal(t, want, got, "%s", written)
	})
}
