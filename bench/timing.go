package main

import (
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// clients is how many callers work at once in the workloads that measure a rate.
const clients = 32

// samples holds times in ascending order.
type samples []time.Duration

func (s samples) p50() time.Duration { return s[len(s)/2] }
func (s samples) p90() time.Duration { return s[len(s)*9/10] }
func (s samples) p99() time.Duration { return s[len(s)*99/100] }

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// sample times n calls, one at a time, that begin at least gap apart.
func (b *bench) sample(n int, gap time.Duration, call func(i int)) samples {
	all := make(samples, n)
	for i := range all {
		check(b.ctx.Err())
		all[i] = timed(func() { call(i) })
		time.Sleep(gap - all[i])
	}
	slices.Sort(all)
	return all
}

// rate has each client repeat its cycle for a period, and returns the cycles finished per second.
// Those in flight at the end are waited for and counted.
func (b *bench) rate(period time.Duration, cycle func(client int) error) float64 {
	var finished atomic.Int64
	group, ctx := errgroup.WithContext(b.ctx)
	began := time.Now()
	for client := range clients {
		group.Go(func() error {
			for time.Since(began) < period && ctx.Err() == nil {
				if err := cycle(client); err != nil {
					return err
				}
				finished.Add(1)
			}
			return ctx.Err()
		})
	}
	check(group.Wait())
	return float64(finished.Load()) / time.Since(began).Seconds()
}

func (b *bench) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-b.ctx.Done():
		check(b.ctx.Err())
	}
}

func (b *bench) await(what string, done func() bool) {
	for began := time.Now(); !done(); b.sleep(20 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			failf("gave up waiting for %s", what)
		}
	}
}
