package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	temporal "go.temporal.io/sdk/client"
	"golang.org/x/time/rate"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

const (
	// orphanEvery is rare enough for the first mails about orphans to go singly, and not in digests.
	orphanEvery = 400
	// patience is how long a client repeats a command that gets no answer.
	patience = 3 * time.Minute
)

// traffic sends the plan's commands through both doors, and keeps what the clients were told.
type traffic struct {
	plan     plan
	servers  []*client.Client
	temporal temporal.Client
	observer observer
	// drawn counts the commands that have been begun, and allowed is how far that may go for now.
	drawn, allowed atomic.Int64

	httpDoor, temporalDoor *door

	mu   sync.Mutex
	acks []check.Ack
}

// door is a way in, and the clients that use it.
type door struct {
	name    string
	menu    []choice
	clients int
	// share is its part of the plan's pace.
	share float64
	// The counts are of new commands, of further attempts at them, and of repeats after an answer.
	sent, retried, repeated atomic.Int64
}

func (t *traffic) run(ctx context.Context) {
	var clients sync.WaitGroup
	for d, door := range []*door{t.httpDoor, t.temporalDoor} {
		limiter := rate.NewLimiter(rate.Limit(door.share*t.plan.pace), door.clients)
		for i := range door.clients {
			rng := rand.New(rand.NewPCG(t.plan.seed, uint64((d+1)*1000+i)))
			clients.Go(func() { t.client(ctx, rng, door, limiter) })
		}
	}
	clients.Wait()
}

// client sends new commands until the plan's are used up. It sends one in ten a second time, after
// others have overtaken it.
func (t *traffic) client(ctx context.Context, rng *rand.Rand, door *door, limiter *rate.Limiter) {
	var earlier *command
	repeat := func() {
		if earlier != nil {
			t.deliver(ctx, rng, earlier)
			door.repeated.Add(1)
		}
	}
	defer repeat()
	for limiter.Wait(ctx) == nil {
		if t.drawn.Load() >= t.allowed.Load() && t.allowed.Load() < int64(t.plan.commands) {
			continue
		}
		number, menu := t.drawn.Add(1), door.menu
		if number > int64(t.plan.commands) {
			return
		}
		if number%orphanEvery == 0 {
			menu = []choice{{1, httpOrphan}}
		}
		c := draw{Rand: rng, traffic: t, number: number, mark: fmt.Sprint("command-", number)}.choose(menu)
		ack := t.deliver(ctx, rng, c)
		ack.Door = door.name
		door.sent.Add(1)
		door.retried.Add(int64(ack.Attempts - 1))
		t.mu.Lock()
		t.acks = append(t.acks, ack)
		t.mu.Unlock()

		if ack.Outcome == check.Accepted && rng.IntN(10) == 0 {
			repeat()
			earlier = c
		}
	}
}

// deliver repeats a command, to one server or the other, until it is accepted or refused.
func (t *traffic) deliver(ctx context.Context, rng *rand.Rand, c *command) check.Ack {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	ack := c.Ack
	for {
		ack.Attempts++
		timeout := 2 * time.Second * time.Duration(min(ack.Attempts, 8))
		if rng.IntN(30) == 0 {
			timeout = time.Duration(rng.IntN(5000)) * time.Microsecond // Hang up with the command under way.
		}
		attempt, cancel := context.WithTimeout(ctx, timeout)
		item, err := c.send(attempt, pick(rng, t.servers...).Once(c.Mark))
		cancel()
		switch code := engine.CodeOf(err); {
		case err == nil:
			ack.Outcome, ack.Told = check.Accepted, hold(item)
			return ack
		case code != "" && code != engine.Unavailable:
			ack.Outcome, ack.Error = check.Refused, err.Error()
			return ack
		case !pause(ctx, 20*time.Millisecond*time.Duration(min(ack.Attempts, 10))):
			ack.Outcome, ack.Error = check.Unanswered, err.Error()
			return ack
		}
	}
}
