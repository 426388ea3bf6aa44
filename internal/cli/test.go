package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/scenario"
)

// scenarioResult is what came of one scenario, or of a file that could not be read.
type scenarioResult struct {
	File   string `json:"file"`
	Name   string `json:"name,omitzero"`
	Passed bool   `json:"passed"`
	Error  string `json:"error,omitzero"`
}

func (a *app) testCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test FILE...",
		Short: "Run scenario files on a virtual clock, with no server",
		Long: `Run each scenario of each file through the real engine, on a virtual clock and with no
server. A failure names its file, line and step, and the exit code is 1. For -, read standard input.`,
		Example:           "  allot test scenarios/*.yaml",
		Args:              namedArgs,
		ValidArgsFunction: yamlFiles,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var all []scenarioResult
			for _, path := range paths {
				all = append(all, a.testFile(cmd.Context(), path)...)
			}
			failed := slices.DeleteFunc(slices.Clone(all), func(v scenarioResult) bool { return v.Passed })
			err := a.show(map[string]any{"scenarios": all}, func() { a.say("%d passed, %d failed.", len(all)-len(failed), len(failed)) })
			if len(failed) > 0 {
				return fmt.Errorf("the first failure: %s", failed[0].Error)
			}
			return err
		},
	}
}

func (a *app) testFile(ctx context.Context, path string) []scenarioResult {
	read := scenario.ReadFile
	if path == "-" {
		read = func(string) ([]scenario.Scenario, error) { return scenario.Read("stdin", a.Stdin) }
	}
	scenarios, err := read(path)
	if err != nil {
		return []scenarioResult{a.reportScenario(path, path, err)}
	}
	return each(scenarios, func(s scenario.Scenario) scenarioResult {
		return a.reportScenario(path, s.Name, s.Run(ctx, scenario.NewBoard(s.Start)))
	})
}

// reportScenario prints a verdict as soon as it is known.
func (a *app) reportScenario(path, name string, err error) scenarioResult {
	v := scenarioResult{File: path, Name: name, Passed: err == nil}
	if err != nil {
		v.Error = err.Error()
	}
	switch {
	case a.asJSON:
	case v.Passed:
		a.say("ok    %s", name)
	default:
		a.say("FAIL  %s", name)
		a.say("      %s", v.Error)
	}
	return v
}
