// Package worker runs Allot's workflows, its activities and its relay: on a Temporal worker of its
// own, or on yours.
package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.temporal.io/sdk/client"
	sdkworker "go.temporal.io/sdk/worker"
	"go.uber.org/zap"

	"github.com/allot/allot/activities"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/mail"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/relay"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

// Worker is the Temporal side of Allot in one process. Any number can share a database and a namespace.
type Worker struct {
	temporal client.Client
	boards   *dispatch.Dispatcher
	outside  *outside
	relay    *relay.Relay
	display  activities.Display
	close    func()
}

// Parts are what a worker shares with the rest of the allot program. Other programs call [Open].
type Parts struct {
	Store      *store.Store
	Dispatcher *dispatch.Dispatcher
	Mailer     *mail.Mailer
	Outbound   *outbound.Client
	PublicURL  string
	Log        *zap.Logger
	// SearchAttributes needs them to be registered, which the caller checks.
	SearchAttributes bool
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// New returns a worker on parts that the caller goes on owning.
func New(temporal client.Client, parts Parts) *Worker {
	display := activities.Display{PublicURL: parts.PublicURL, SearchAttributes: parts.SearchAttributes}
	news := func(ctx context.Context, workspace, ticket string) (protocol.Seen, error) {
		return activities.News(ctx, parts.Dispatcher, display, workspace, ticket)
	}
	return &Worker{
		temporal: temporal,
		boards:   parts.Dispatcher,
		outside:  newOutside(parts),
		relay:    relay.New(parts.Store, parts.Dispatcher, temporal, news, parts.Log, parts.Metrics),
		display:  display,
		close:    func() {},
	}
}

// Run serves the task queue allot and relays, until ctx ends and what is in flight has finished.
func (w *Worker) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	fatal := make(chan error, 1)
	options := Options()
	options.OnFatalError = func(err error) {
		select {
		case fatal <- err:
			stop()
		default:
		}
	}
	own := sdkworker.New(w.temporal, protocol.TaskQueue, options)
	w.Register(own)
	if err := own.Start(); err != nil {
		return fmt.Errorf("start the Temporal worker: %w", err)
	}
	w.Relay(ctx)
	own.Stop()
	select {
	case err := <-fatal:
		return fmt.Errorf("the Temporal worker stopped: %w", err)
	default:
		return nil
	}
}

// Options returns the settings that suit a worker on Allot's task queue.
func Options() sdkworker.Options {
	return sdkworker.Options{
		// The SDK's default of 0 would abandon whatever is in flight.
		WorkerStopTimeout: 10 * time.Second,
		// Tasks share the dispatcher's rounds, and must not fill its queue.
		MaxConcurrentWorkflowTaskExecutionSize:  128,
		MaxConcurrentLocalActivityExecutionSize: 128,
		MaxConcurrentWorkflowTaskPollers:        16,
		// Package slots bounds the calls that wait for the other side. This only has to stay above it.
		MaxConcurrentActivityExecutionSize: 10_000,
		MaxConcurrentActivityTaskPollers:   4,
		// The SDK's 1s takes a busy machine for a deadlock.
		DeadlockDetectionTimeout: 5 * time.Second,
	}
}

// Register adds Allot's workflows and activities to a worker of your own, which must be on
// [protocol.TaskQueue]. Run [Worker.Relay] beside it.
func (w *Worker) Register(r sdkworker.Registry) {
	workflows.Register(r)
	activities.RegisterWith(r, w.boards, w.outside, w.display)
}

// Relay starts and wakes the workflows of items that change in the database, until ctx ends.
func (w *Worker) Relay(ctx context.Context) { w.relay.Run(ctx) }

// Saturated names what has more work than it can do: "calls" while a mail server, an agent or a
// receiver has used up its share of this worker, and "relay" while wakes wait long for their turn.
func (w *Worker) Saturated() (parts []string) {
	if w.outside.slots.Saturated() {
		parts = append(parts, "calls")
	}
	if w.relay.Behind() {
		parts = append(parts, "relay")
	}
	return parts
}

// Close releases what [Open] opened. Call it once the worker and the relay have stopped.
func (w *Worker) Close() { w.close() }
