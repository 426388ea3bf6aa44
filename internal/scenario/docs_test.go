package scenario_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/scenario"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile("../../" + path)
	require.NoError(t, err)
	return string(text)
}

func indent(text string) string { return regexp.MustCompile(`(?m)^.`).ReplaceAllString(text, "  $0") }

func TestTheExamplesOfTheRulesPageRun(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "docs/rules.md"), -1)
	workspace, example := blocks[0][1], blocks[len(blocks)-1][1]
	scenarios, err := scenario.Read("../../examples/page.yaml", strings.NewReader(example+"---\nsteps: []\nsetup:\n"+indent(workspace)))
	require.NoError(t, err)
	require.Len(t, scenarios, 2)
	for _, s := range scenarios {
		require.NoError(t, s.Run(t.Context(), scenario.NewBoard(s.Start)))
	}
}

func TestEachRecipeShowsTheRulesOfItsScenario(t *testing.T) {
	recipes := regexp.MustCompile("(?s)```yaml\n(.*?)```.*?\\(\\.\\./(examples/recipes/.*?)\\)").FindAllStringSubmatch(read(t, "docs/recipes.md"), -1)
	require.NotEmpty(t, recipes)
	for _, recipe := range recipes {
		require.Contains(t, read(t, recipe[2]), indent(recipe[1]))
	}
}
