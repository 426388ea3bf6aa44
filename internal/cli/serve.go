package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/server"
)

const temporalHelp = `PostgreSQL is at DATABASE_URL. Temporal is found as the temporal command finds it: by
TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE, TEMPORAL_API_KEY, TEMPORAL_TLS_* or TEMPORAL_PROFILE.
TEMPORAL_CODEC_ENDPOINT and TEMPORAL_CODEC_AUTH name a codec server for its payloads.`

func (a *app) serveCommand() *cobra.Command {
	s := &settings{listen: defaultListen, logLevel: "info", logFormat: "json", config: server.Config{Doors: true}}
	var noWorker bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API and the console, with a worker, on your PostgreSQL and Temporal",
		Long: `Serve the API and the console, and run a worker. Any number of these can share one database.
It brings the schema up to date as it starts, and keeps assigning while Temporal is down.

` + temporalHelp + "\n\n" + settingsHelp,
		Example: `  DATABASE_URL=postgres://allot@db/allot TEMPORAL_ADDRESS=temporal:7233 allot serve --listen :7700`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), s, !noWorker) },
	}
	s.define(cmd)
	s.defineSignIn(cmd)
	s.defineMetrics(cmd)
	defineDatabase(cmd, &s.config.DatabaseURL)
	cmd.Flags().BoolVar(&noWorker, "no-worker", false, "leave workflows and the relay to 'allot worker', and never call Temporal")
	return cmd
}

// serve runs a process on outside servers until it is told to stop.
func (a *app) serve(ctx context.Context, s *settings, withWorker bool) (err error) {
	if s.config.DatabaseURL, err = databaseURL(s.config.DatabaseURL); err != nil {
		return err
	}
	if withWorker {
		if err := s.loadTemporal(); err != nil {
			return fmt.Errorf("the TEMPORAL_ settings: %w", err)
		}
	}
	log, err := s.open(a)
	if err != nil {
		return err
	}
	err = server.Run(ctx, s.config, log, func(context.Context) error {
		fields := []zap.Field{zap.String("version", server.Version())}
		if s.config.Listener != nil {
			fields = append(fields, zap.Stringer("address", s.config.Listener.Addr()))
		}
		if s.config.Metrics != nil {
			fields = append(fields, zap.Stringer("metrics_address", s.config.Metrics.Addr()))
		}
		log.Info("started", fields...)
		if s.config.Doors && s.config.RootKey == "" {
			log.Info("ALLOT_ROOT_KEY is not set, so only keys made earlier work")
		}
		if withWorker && !s.config.Mailer.Enabled() {
			log.Warn("ALLOT_SMTP_URL is not set, so no mail is sent")
		}
		if withWorker && s.config.PublicURL == "" {
			log.Warn("ALLOT_PUBLIC_URL is not set, so links in mail and agents' callback addresses lead nowhere")
		}
		return nil
	})
	return unlessInterrupted(ctx, err)
}

func (s *settings) loadTemporal() error {
	profile, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{})
	if err != nil {
		return err
	}
	options, err := profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
	if err != nil {
		return err
	}
	s.config.Temporal = &options
	s.config.Codec, err = server.NewCodec(profile.Codec, options.Namespace)
	return err
}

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
