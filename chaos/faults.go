package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/embedded/postgres"
)

// fault breaks one part of the cluster for a while, and then restores it.
type fault struct {
	name string
	// part is held for as long as the fault lasts. Faults in different parts overlap.
	part  *sync.Mutex
	cause func(ctx context.Context, lasts time.Duration) error
}

func (c *cluster) faults() []fault {
	var all []fault
	for _, name := range []string{"server-1", "server-2", "worker"} {
		process, part := c.processes()[name], new(sync.Mutex)
		all = append(all, fault{"kill " + name, part, kill(process)}, fault{"freeze " + name, part, freeze(process)})
	}
	database, link := new(sync.Mutex), new(sync.Mutex)
	return append(all,
		fault{"crash PostgreSQL", database, c.restartPostgres(syscall.SIGQUIT)},
		fault{"restart PostgreSQL", database, c.restartPostgres(syscall.SIGINT)},
		fault{"kill Temporal", new(sync.Mutex), kill(c.temporalHost)},
		fault{"lose the answer to commits", link, cut(&c.proxy.lostCommits)},
		fault{"cut writes in half", link, cut(&c.proxy.tornWrites)},
		fault{"take away the mail server", new(sync.Mutex), shut(c.mailbox.faultyListener)},
		fault{"take away the agent", new(sync.Mutex), shut(c.agent)},
	)
}

// inject causes the plan's faults evenly over the traffic, going through the list in a new random order
// each time. It returns once every part is restored.
func inject(ctx context.Context, all []fault, t *traffic) error {
	rng := rand.New(rand.NewPCG(t.plan.seed, 1))
	between := int64(t.plan.commands / (t.plan.faults + 1))
	running, ctx := errgroup.WithContext(ctx)
	for i := range t.plan.faults {
		if i%len(all) == 0 {
			rng.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
		}
		f, lasts := all[i%len(all)], time.Duration(100+rng.IntN(900))*time.Millisecond
		if rng.IntN(12) == 0 {
			lasts += 5 * time.Second // Longer than a frozen process may hold a workspace's lock.
		}
		// The traffic may not run far ahead, or the last faults would meet none.
		t.allowed.Store(int64(i+3) * between)
		for t.drawn.Load() < int64(i+1)*between && pause(ctx, 10*time.Millisecond) {
		}
		if ctx.Err() != nil {
			break
		}
		f.part.Lock()
		t.plan.logf("%7d commands, fault %d: %s for %v", t.drawn.Load(), i+1, f.name, lasts)
		running.Go(func() error {
			defer f.part.Unlock()
			if err := f.cause(ctx, lasts); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			return nil
		})
	}
	t.allowed.Store(int64(t.plan.commands))
	return running.Wait()
}

func alive(process *harness.Allot) error {
	select {
	case <-process.Done():
		return errors.New("the process had ended by itself")
	default:
		return nil
	}
}

func kill(process *harness.Allot) func(context.Context, time.Duration) error {
	return func(ctx context.Context, lasts time.Duration) error {
		err := alive(process)
		if err != nil {
			return err
		}
		// As under any supervisor, a start that fails because PostgreSQL is down is tried again.
		for began := time.Now(); time.Since(began) < patience; lasts = 300 * time.Millisecond {
			process.Kill()
			pause(ctx, lasts)
			if err = process.Restart(ctx); err == nil || ctx.Err() != nil {
				break
			}
		}
		return err
	}
}

func freeze(process *harness.Allot) func(context.Context, time.Duration) error {
	return func(ctx context.Context, lasts time.Duration) error {
		process.Signal(syscall.SIGSTOP)
		pause(ctx, lasts)
		process.Signal(syscall.SIGCONT)
		return alive(process)
	}
}

func (c *cluster) restartPostgres(signal syscall.Signal) func(context.Context, time.Duration) error {
	return func(ctx context.Context, lasts time.Duration) error {
		pid, err := c.postgres.PID()
		if err != nil {
			return err
		}
		if err := syscall.Kill(pid, signal); err != nil {
			return err
		}
		c.postgres.Stop()
		pause(ctx, lasts/2)
		server, err := postgres.Start(ctx, c.postgresOptions)
		if err == nil {
			c.postgres = server
		}
		return err
	}
}

// cut has the proxy break the next few connections that come to the right moment.
func cut(left *atomic.Int32) func(context.Context, time.Duration) error {
	return func(context.Context, time.Duration) error {
		left.Add(4)
		return nil
	}
}

func shut(g *faultyListener) func(context.Context, time.Duration) error {
	return func(ctx context.Context, lasts time.Duration) error {
		g.shut.Store(true)
		pause(ctx, 3*time.Second+2*lasts)
		g.shut.Store(false)
		return nil
	}
}
