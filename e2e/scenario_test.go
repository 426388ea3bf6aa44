package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/scenario"
)

func scenarioFiles(t *testing.T) []string {
	paths, err := filepath.Glob("../internal/scenario/testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

func TestScenariosThroughAllotTest(t *testing.T) {
	t.Parallel()
	outcome := harness.Command(t, nil, append([]string{"test"}, scenarioFiles(t)...)...)
	require.Zero(t, outcome.Code, outcome.Stdout)
	require.Regexp(t, `\n[1-9]\d* passed, 0 failed.\n$`, outcome.Stdout)
}

func TestScenariosThroughHTTP(t *testing.T) {
	t.Parallel()
	allot := harness.Shared(t)
	for _, path := range scenarioFiles(t) {
		scenarios, err := scenario.ReadFile(path)
		require.NoError(t, err)
		for _, s := range scenarios {
			if s.Virtual {
				continue
			}
			t.Run(filepath.Base(path)+"/"+s.Name, func(t *testing.T) {
				_, admin := allot.Workspace(t)
				require.NoError(t, s.Run(t.Context(), scenario.HTTP{Client: admin}))
			})
		}
	}
}
