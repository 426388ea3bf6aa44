package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/server"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the program's version",
		Example: `  allot version --json`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			build := struct {
				Version  string `json:"version"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
			}{server.Version(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			return a.show(build, func() { a.say("allot %s (%s, %s)", build.Version, build.Go, build.Platform) })
		},
	}
}
