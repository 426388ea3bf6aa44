package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/contrib/envconfig"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/demo"
	"github.com/allot/allot/internal/dev"
	"github.com/allot/allot/internal/devdir"
	"github.com/allot/allot/internal/server"
)

// devRun is one run of `allot dev`.
type devRun struct {
	*app
	settings
	data, temporalListen string
	demo                 bool
}

func (a *app) devCommand() *cobra.Command {
	d := &devRun{app: a, settings: settings{listen: defaultListen, logLevel: "warn", logFormat: "text", config: server.Config{Doors: true}}}
	cmd := &cobra.Command{
		Use:   "dev",
		Short: "Run everything on this machine, with PostgreSQL and Temporal built in",
		Long: `Run Allot with its own PostgreSQL and Temporal, on loopback. Its data is kept between runs,
and the other commands find it by themselves.

` + settingsHelp,
		Example: `  allot dev --demo
  allot dev --data ./trial --listen 127.0.0.1:0 --temporal-listen 127.0.0.1:0`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return unlessInterrupted(cmd.Context(), d.run(cmd.Context()))
		},
	}
	d.define(cmd)
	d.defineSignIn(cmd)
	d.defineMetrics(cmd)
	cmd.Flags().StringVar(&d.data, "data", devdir.Default(), "the `folder` that keeps the data")
	cmd.Flags().StringVar(&d.temporalListen, "temporal-listen", "127.0.0.1:7233", "the loopback `address` for Temporal; port 0 picks a free one")
	cmd.Flags().BoolVar(&d.demo, "demo", false, "add an example team to the default workspace, and feed it tickets")
	return cmd
}

func (d *devRun) run(ctx context.Context) error {
	// The folder comes before the ports: a second run clashes on both, and this says more.
	dir, err := devdir.Claim(d.data)
	if err != nil {
		return err
	}
	defer dir.Release()
	d.mail.Dir = dir.Path("mail")
	log, err := d.open(d.app)
	if err != nil {
		return err
	}
	// A profile is about some other Temporal, so only the variables count.
	codec := envconfig.ClientConfigCodec{Endpoint: os.Getenv("TEMPORAL_CODEC_ENDPOINT"), Auth: os.Getenv("TEMPORAL_CODEC_AUTH")}
	if d.config.Codec, err = server.NewCodec(&codec, ""); err != nil {
		return err
	}
	opts := dev.Options{Dir: dir, TemporalListen: d.temporalListen, StartTemporal: d.StartTemporal}
	return dev.Run(ctx, opts, d.config, log, func(ctx context.Context, info devdir.Info) error {
		c := client.New(info.URL, info.Key)
		link, err := c.SignInLink(ctx, client.NewSignIn{Role: "admin"})
		if err != nil {
			return err
		}
		d.welcome(dir, info, link)
		if !d.demo {
			return nil
		}
		return demo.Run(ctx, c, log, d.narrate)
	})
}

func (d *devRun) welcome(dir *devdir.Dir, info devdir.Info, link string) {
	// Output that is not a terminal is somebody's log, where no key belongs.
	key := "kept in " + dir.Path(devdir.KeyFile)
	if d.config.RootKey != "" {
		key = "the one in ALLOT_ROOT_KEY"
	} else if isTerminal(d.Stdout) {
		key = info.Key
	}
	mail := "written to " + d.mail.Dir
	if d.mail.SMTPURL != "" {
		mail = "sent through ALLOT_SMTP_URL"
	}
	d.say("Allot is running. Ctrl-C stops it.")
	d.say("")
	parts := [][]string{
		{"  Console", link + " (signs you in, once)"},
		{"  API", info.URL + " (see /openapi.json)"},
		{"  Root key", key},
		{"  Temporal", info.TemporalAddress + " (namespace default, task queue allot)"},
		{"  Data", d.data},
		{"  Mail", mail},
	}
	if d.config.Metrics != nil {
		parts = append(parts, []string{"  Metrics", server.LocalURL(d.config.Metrics) + "/metrics"})
	}
	d.table(parts)

	d.say("")
	d.say("Try, in another terminal:")
	d.say("")
	if path, err := filepath.Abs(d.data); err == nil && d.data != devdir.Default() {
		d.say("  export ALLOT_DATA=%q", path)
	}
	next := [][]string{{"apply workspace.yaml", "set up people and rules"}, {"ticket --help", "create a ticket"}}
	if d.demo {
		next = [][]string{{"queue", "what is waiting"}, {"person list", "who holds how much"}}
	}
	next = append(next, []string{"why TICKET", "why it has its holder, or has none"})
	for _, row := range next {
		row[0] = "  " + os.Args[0] + " " + row[0]
	}
	d.table(next)
	d.say("")
}

func (d *devRun) narrate(event engine.Event) {
	d.say("%s  %-9s %s", event.At.Local().Format("15:04:05"), event.Ticket, event.Sentence())
}
