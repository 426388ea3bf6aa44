// Command allot gives each waiting piece of work to the right person, and records why.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/allot/allot/internal/cli"
	"github.com/allot/allot/internal/embedded/temporal"
	"github.com/allot/allot/internal/heap"
)

func main() {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore) // A second signal ends the process at once.
	heap.Pace()
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, StartTemporal: temporal.Start,
	}))
}
