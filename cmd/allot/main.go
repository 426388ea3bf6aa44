// Command allot gives each waiting piece of work to the right person, and records why.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Rosters need time zones, which small images lack.

	"github.com/allot/allot/internal/cli"
	"github.com/allot/allot/internal/embedded/temporal"
)

func main() {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore) // A second signal ends the process at once.
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, StartTemporal: temporal.Start,
	}))
}
