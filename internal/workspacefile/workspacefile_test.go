package workspacefile

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/yamlfile"
)

const (
	smallLimit = 4000
	nextPart   = yamlfile.NextPart + "\n"
)

// exportOf applies files to an empty workspace, and exports it.
func exportOf(t *testing.T, files ...engine.Workspace) engine.Workspace {
	board := scheduler.NewBoard()
	for _, file := range files {
		_, err := board.Apply(engine.Apply{File: file}, scheduler.Sender{}, time.Now())
		require.NoError(t, err)
	}
	return board.Export()
}

// team has rules that name people and people who name groups and fields. One person's attendance is over smallLimit.
func team(t *testing.T) engine.Workspace {
	var file engine.Workspace
	require.NoError(t, yamlfile.Unmarshal("team", `
groups: [support]
presence_ttl: 2m
types: [{id: request, statuses: [new], fields: [{id: language, kind: dropdown, options: [hindi]}]}]
agents: [{id: bot, kind: openai, url: "https://example.com", model: m, prompt: "Draft\n--- # next part\nNow\n"}]
rules: [{id: r, type: request, groups: [support], statuses: [new], notify: [p39], exclude: [p0]}]`, &file))
	for i := range 40 {
		file.People = append(file.People, engine.Person{
			ID: fmt.Sprint("p", i), Email: engine.Set(fmt.Sprintf("p%d@example.com", i)), Active: engine.Set(i > 0),
			Groups: engine.Set([]string{"support"}), Skills: engine.Set(map[string][]string{"language": {"hindi"}}),
		})
	}
	marks := map[string]engine.Mark{}
	for day := range 400 {
		marks[time.Date(2027, 1, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)] = engine.Present
	}
	file.People[7].Attendance = engine.Set(marks)
	return exportOf(t, file)
}

func written(t *testing.T, whole engine.Workspace, limit int) string {
	var text strings.Builder
	require.NoError(t, write(&text, whole, limit))
	return text.String()
}

func TestAWorkspaceIsOneDocumentUpToTheLimit(t *testing.T) {
	whole := team(t)
	want, err := yamlfile.Marshal(whole)
	require.NoError(t, err)
	assert.Equal(t, string(want), written(t, whole, len(want)))
	assert.Contains(t, written(t, whole, len(want)-1), "\n"+nextPart)
}

func TestAWorkspaceThatIsTooManyEntriesForARequestDoesNotFit(t *testing.T) {
	assert.False(t, fitsARequest(engine.Workspace{Groups: make([]string, 1_000_001)}, engine.MaxRequestBytes))
}

func TestPartsAreWithinTheLimitAndLoadInOrder(t *testing.T) {
	whole := team(t)
	whole.People[3].Name = engine.Set(strings.Repeat("\x7f", smallLimit/3)) // over the limit as YAML
	text := written(t, whole, smallLimit)
	for part := range strings.SplitSeq(text, "\n"+nextPart) {
		assert.Less(t, len(part), smallLimit)
	}

	file, err := Read("export", strings.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, file.Check(engine.Workspace{}))
	var parts []engine.Workspace
	for _, part := range file {
		assert.True(t, fitsARequest(part.Workspace, smallLimit))
		parts = append(parts, part.Workspace)
	}
	assert.Equal(t, engine.Person{ID: "p0", Email: engine.Set("p0@example.com"), Active: engine.Set(false)}, parts[0].People[0])
	assert.Equal(t, whole, exportOf(t, parts...))
	assert.Equal(t, whole, file.Join())
}

func TestARefusalInALaterPartHasItsLineInTheFile(t *testing.T) {
	const twoParts = "groups: [a]\n" + nextPart + "groups:\r\n  - b\r\n" + yamlfile.NextPart + "\r\n"
	for third, want := range map[string]string{
		"people:\n  - id: asha\n    groups: [a, c]":  `f:8: people[0].groups[1]: unknown group "c"`,
		"groups: [c]\npeeple: []":                    `f:7: peeple: unknown key`,
		"{\"groups\": [\"c\"],\n\"people\": [1]}":    `f:7: people[0]: must be an object`,
		"groups: [c]\npeople:\n\t- id: asha":         "on line 8, indent with spaces",
		"groups: [c]\n---\ngroups: [d]":              "f:8: a second document begins here",
		"groups: [c]\n--- # next parts\ngroups: [d]": "f:8: a second document begins here",
		"": "f:5: the part that begins here is empty",
	} {
		file, err := Read("f", strings.NewReader(twoParts+third))
		if err == nil {
			err = file.Check(engine.Workspace{})
		}
		assert.ErrorContains(t, err, want)
	}
}

func TestAPartOverTheLimitIsRefusedBeforeItsEnd(t *testing.T) {
	long := strings.Repeat("x", engine.MaxRequestBytes+1<<20)
	for before, want := range map[string]string{
		"":                         "f: the file is over the limit of 32 MiB",
		"groups: [a]\n" + nextPart: "f:2: the part that begins here is over the limit of 32 MiB",
	} {
		rest := strings.NewReader(long)
		_, err := Read("f", io.MultiReader(strings.NewReader(before), rest))
		assert.EqualError(t, err, want)
		assert.Positive(t, rest.Len())
	}
}
