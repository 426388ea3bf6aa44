package worker_test

import (
	"context"
	"log"
	"os"
	"os/signal"

	"go.temporal.io/sdk/client"

	"github.com/allot/allot/protocol"
	"github.com/allot/allot/worker"
)

// A worker in your own process lets a starter on the same Temporal client start workflows eagerly.
func Example() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	temporal, err := client.DialContext(ctx, protocol.AnyID(client.Options{}))
	if err != nil {
		log.Print(err)
		return
	}
	defer temporal.Close()

	allot, err := worker.Open(ctx, temporal, worker.Config{DatabaseURL: os.Getenv("DATABASE_URL")})
	if err == nil {
		defer allot.Close()
		err = allot.Run(ctx)
	}
	if err != nil {
		log.Print(err)
	}
}
