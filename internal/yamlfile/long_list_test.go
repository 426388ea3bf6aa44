package yamlfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

func TestALongListInPiecesIsAsIfParsedWhole(t *testing.T) {
	t.Parallel()
	repeat := func(format string) string {
		var text strings.Builder
		for i := range 6000 {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	plain := repeat("  - id: %05d\n    name: R&D and others\n    groups:\n      - east\n\n# a comment\n")
	asJSON, err := json.Marshal(engine.Workspace{People: []engine.Person{{ID: "a", Name: engine.Set(plain)}}})
	require.NoError(t, err)
	for name, c := range map[string]struct {
		text     string
		inPieces bool
	}{
		"plain":                {"groups: [east]\npeople:\n" + plain + "presence_ttl: 1h\n", true},
		"JSON":                 {string(asJSON), true},
		"Windows line ends":    {strings.ReplaceAll("people:\n"+plain, "\n", "\r\n"), true},
		"not indented":         {"people:\n" + repeat("- {id: p%d, name: Someone with a long name}\n") + "groups: [east]", true},
		"an alias of the head": {"groups: &all [east]\npeople:\n" + repeat("  - {id: p%d, name: Someone at length, groups: *all}\n"), true},
		"a block of text":      {"people:\n" + repeat("  - id: p%d\n    name: |+\n      - id: no one\n      # kept\n\n"), true},
		"an anchor in it":      {"groups: &all [east]\npeople:\n  - {id: a, groups: &all [west]}\n" + repeat("  - {id: p%d, name: Someone at length, groups: *all}\n"), false},
		"items inside quotes":  {"people:\n" + repeat("  - id: p%d\n    name: \"Someone\n  - id: at length\"\n"), false},
		"all inside quotes":    {"groups: ['\npeople:\n" + plain + "']\n", false},
		"the key twice":        {"people:\n" + plain + "people: []\n", false},
		"a second document":    {"people:\n" + plain + "---\ngroups: []\n", false},
		"an unknown key":       {"people:\n" + plain + "  - {id: z, nickname: Z}\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for part, err := range yamlfile.Parts("file", strings.NewReader(c.text)) {
				require.NoError(t, err)
				got, ok := part.DecodeLong()
				require.Equal(t, c.inPieces, ok)
				if ok {
					var want engine.Workspace
					require.NoError(t, yamlfile.Unmarshal("file", c.text, &want))
					require.Equal(t, want, got)
				}
			}
		})
	}
}
