// Package relay turns committed wakes into workflow starts and signals, and brings back workflows
// that were lost. Any number of relays can share a database.
package relay

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/store"
)

const (
	// concurrency is how many calls to Temporal are in flight at most.
	concurrency = 16
	callTimeout = 10 * time.Second
	// stopTimeout is how long a relay that is stopping waits for them.
	stopTimeout = 2 * time.Second
	// leaseTime is how long the wakes of a relay that died stay with it.
	leaseTime = callTimeout + 2*time.Second
	// poll finds what other processes have committed, and what is due for another try.
	poll = 250 * time.Millisecond
	// gather lets a commit's answers leave before the relay competes for the processor, and lets
	// wakes share a transaction.
	gather = 2 * time.Millisecond

	// A workflow costs some twenty times the CPU of a decision. So while decisions keep the process
	// busy, the relay looks this seldom, and sends this many wakes a second that are not urgent.
	busyGather = 100 * time.Millisecond
	trickle    = 4
)

// Relay carries wakes to Temporal.
type Relay struct {
	store    *store.Store
	boards   *dispatch.Dispatcher
	temporal client.Client
	log      *zap.Logger
	metrics  *metrics
}

// New returns a relay. The registry may be nil.
func New(st *store.Store, boards *dispatch.Dispatcher, temporal client.Client, log *zap.Logger, registry prometheus.Registerer) *Relay {
	return &Relay{store: st, boards: boards, temporal: temporal, log: log, metrics: newMetrics(st, registry)}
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

func (r *Relay) relay(ctx context.Context) {
	var (
		finished = make(chan store.Wake, concurrency)
		inFlight int
		window   = concurrency
		sent     []store.Wake
		others   = rate.NewLimiter(trickle, 1)
		lasting  = context.WithoutCancel(ctx)
	)
	calls, abandon := context.WithCancel(lasting)
	defer abandon()
	// Calls that time out only add to the load of a Temporal that is slow, so each failure halves
	// how many may be in flight, and each success allows one more.
	take := func(wake store.Wake) {
		sent, inFlight = append(sent, wake), inFlight-1
		if wake.RetryIn > 0 {
			window = max(window/2, 1)
		} else {
			window = min(window+1, concurrency)
		}
	}
	for ctx.Err() == nil {
		for len(finished) > 0 {
			take(<-finished)
		}
		committed := r.boards.Committed("")
		lease := store.Lease{Limit: max(window-inFlight, 0), Others: concurrency, For: leaseTime}
		if r.boards.Busy() {
			if lease.Others = 0; others.Allow() {
				lease.Others = 1
			}
		}
		leased, locked, err := r.trade(lasting, sent, lease)
		if err != nil {
			r.log.Warn("the relay cannot reach the database", zap.Error(err))
			pause(ctx, time.Second)
			continue
		}
		sent, inFlight = locked, inFlight+len(leased)
		for _, wake := range leased {
			go func() { finished <- r.send(calls, wake) }()
		}

		if inFlight >= window {
			committed = nil
		}
		if len(sent) == 0 {
			select {
			case wake := <-finished:
				take(wake)
			case <-committed:
			case <-time.After(poll):
			case <-ctx.Done():
			}
		}
		if pause(ctx, gather); r.boards.Busy() {
			pause(ctx, busyGather)
		}
	}
	defer time.AfterFunc(stopTimeout, abandon).Stop()
	for inFlight > 0 {
		take(<-finished)
	}
	_, _, _ = r.trade(lasting, sent, store.Lease{}) // failing that, they are sent again when their lease ends
}

func (r *Relay) trade(ctx context.Context, sent []store.Wake, lease store.Lease) (leased, locked []store.Wake, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return r.store.TradeWakes(ctx, sent, lease)
}

// pause sleeps, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
