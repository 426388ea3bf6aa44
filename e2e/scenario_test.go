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

// eachLiveScenario runs a subtest for each scenario that needs no virtual clock.
func eachLiveScenario(t *testing.T, test func(*testing.T, scenario.Scenario)) {
	for _, path := range scenarioFiles(t) {
		scenarios, err := scenario.ReadFile(path)
		require.NoError(t, err)
		for _, s := range scenarios {
			if !s.Virtual {
				t.Run(filepath.Base(path)+"/"+s.Name, func(t *testing.T) { test(t, s) })
			}
		}
	}
}

func TestScenariosThroughHTTP(t *testing.T) {
	t.Parallel()
	allot := harness.Shared(t)
	eachLiveScenario(t, func(t *testing.T, s scenario.Scenario) {
		_, admin := allot.Workspace(t)
		require.NoError(t, s.Run(t.Context(), scenario.HTTP{Client: admin}))
	})
}
