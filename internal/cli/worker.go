package cli

import "github.com/spf13/cobra"

func (a *app) workerCommand() *cobra.Command {
	s := &settings{logLevel: "info", logFormat: "json"}
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run workflows, mail, agents and webhooks, without the API",
		Long: `Run Allot's workflows and activities, and the relay that wakes them. With --listen it
serves /healthz, /readyz and /metrics with no key, and nothing else.

` + temporalHelp + "\n\n" + settingsHelp,
		Example: `  allot worker --public-url https://allot.example.com --listen :7701`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), s, true) },
	}
	s.define(cmd)
	defineDatabase(cmd, &s.config.DatabaseURL)
	return cmd
}
