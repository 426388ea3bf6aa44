package cli

import (
	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/server"
)

// defineMetrics adds --metrics-listen, and takes its port before the command runs.
func (s *settings) defineMetrics(cmd *cobra.Command) {
	address := cmd.Flags().String("metrics-listen", "", "an `address` that serves health and metrics with no key; on --listen, metrics need the root key")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *address != "" {
			if s.config.Metrics, err = server.Listen(*address, "--metrics-listen"); err != nil {
				return err
			}
			defer s.config.Metrics.Close()
		}
		return run(cmd, args)
	}
}
