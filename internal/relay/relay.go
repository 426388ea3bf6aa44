// Package relay turns committed wakes into workflow starts and signals, and brings back workflows
// that were lost. Any number of relays can share a database.
package relay

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/protocol"
)

const (
	callTimeout = 10 * time.Second
	// stopTimeout is how long a relay that is stopping waits for its calls.
	stopTimeout = 2 * time.Second
	// leaseTime is how long a relay has to send a wake before another may take it.
	leaseTime = callTimeout + 2*time.Second
	// pollEvery is how often the relay looks for other processes' commits, and for wakes that are due another try.
	pollEvery = 250 * time.Millisecond
	// gatherDelay is a pause after each commit, so that its answers go out first and more wakes share one transaction.
	gatherDelay = 2 * time.Millisecond
	// busyDelay is added while decisions keep the process busy.
	busyDelay = 100 * time.Millisecond
	// maxLag is how long a wake may be due before the relay counts as behind.
	maxLag = 10 * time.Second
)

// Relay carries wakes to Temporal.
type Relay struct {
	store    *store.Store
	boards   *dispatch.Dispatcher
	temporal client.Client
	news     News
	log      *zap.Logger
	metrics  *metrics
	behind   atomic.Bool
}

// News returns the payload of [protocol.News] for a ticket.
type News func(ctx context.Context, workspace, ticket string) (protocol.Seen, error)

// New returns a relay. The registry may be nil.
func New(st *store.Store, boards *dispatch.Dispatcher, temporal client.Client, news News, log *zap.Logger, registry prometheus.Registerer) *Relay {
	return &Relay{store: st, boards: boards, temporal: temporal, news: news, log: log, metrics: newMetrics(st, registry)}
}

// Run relays until ctx ends, and then finishes the calls in flight. It outlasts outages of
// PostgreSQL and Temporal.
func (r *Relay) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { r.watch(ctx) })
	running.Go(func() { r.sweep(ctx) })
	r.relay(ctx)
	running.Wait()
}

// Behind reports whether some wake has been due for long, because they come faster than workers run them.
func (r *Relay) Behind() bool { return r.behind.Load() }

func (r *Relay) relay(ctx context.Context) {
	var (
		plan     schedule
		finished = make(chan store.Wake, maxCalls)
		ran      = make(chan string, maxCalls)
		sent     []store.Wake
		lasting  = context.WithoutCancel(ctx)
	)
	calls, abandon := context.WithCancel(lasting)
	defer abandon()
	take := func(wake store.Wake) {
		plan.sent(wake)
		sent = append(sent, wake)
	}
	send := func(wake store.Wake, endsBatch bool) {
		wake = r.send(calls, wake, endsBatch)
		if finished <- wake; !endsBatch {
			return
		}
		if wake.RetryIn == 0 {
			r.awaitRun(ctx, targetOfWake(wake).id)
		}
		select {
		case ran <- wake.Workspace:
		case <-ctx.Done():
		}
	}
	for ctx.Err() == nil {
		for len(finished) > 0 {
			take(<-finished)
		}
		for len(ran) > 0 {
			plan.ran(<-ran)
		}
		committed := r.boards.Committed("")
		leased, locked, err := r.exchange(lasting, sent, &plan)
		if err != nil {
			r.log.Warn("the relay cannot reach the database", zap.Error(err))
			pause(ctx, time.Second)
			continue
		}
		for _, wake := range leased {
			go send(wake, plan.sending(wake))
		}

		wait := pollEvery
		if len(sent) > 0 { // a wake that was handed back may be due again
			wait = 0
		}
		sent = locked
		select {
		case workspace := <-ran:
			plan.ran(workspace)
		case wake := <-finished:
			take(wake)
		case <-committed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
		if pause(ctx, gatherDelay); r.boards.Busy() {
			pause(ctx, busyDelay)
		}
	}
	defer time.AfterFunc(stopTimeout, abandon).Stop()
	for plan.calls > 0 {
		take(<-finished)
	}
	handBack, cancel := context.WithTimeout(lasting, callTimeout)
	defer cancel()
	_, _, _ = r.store.LeaseWakes(handBack, sent, nil, 0) // failing that, they are sent again when their lease ends
}

// exchange finishes the wakes that were sent and leases the next ones. Those in locked must be finished again.
func (r *Relay) exchange(ctx context.Context, sent []store.Wake, plan *schedule) (leased, locked []store.Wake, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	due, err := r.store.DueWakes(ctx, workspaceCalls)
	if err != nil {
		return nil, nil, err
	}
	r.behind.Store(slices.ContainsFunc(due, func(queue store.WakeQueue) bool { return queue.Lag > maxLag && queue.Name != store.EventsQueue }))
	return r.store.LeaseWakes(ctx, sent, plan.share(due, r.boards.Busy()), leaseTime)
}

// pause sleeps, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
