package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// observer follows the workspace's events, and lists the items that clients can act on.
// It is always a little behind, as a person's screen is, so they also act on work that has moved on.
type observer struct {
	mu sync.Mutex
	// Each list holds the event that put the item on it.
	tickets, films, stages, offers, closed, held, pulled []engine.Event
	// seen is every event, as it was when first read.
	seen []check.Sighting
}

// follow reads new events from one server after another until ctx ends.
func (o *observer) follow(ctx context.Context, servers []*client.Client) {
	var after int64
	for turn := 0; pause(ctx, 40*time.Millisecond); turn++ {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		page, _ := servers[turn%len(servers)].Events(attempt, client.EventFilter{After: after}) // The next turn tries again.
		cancel()
		for _, event := range page.Events {
			o.note(event)
			after = event.Seq
		}
	}
}

func (o *observer) note(event engine.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.seen = append(o.seen, check.Sighting{Seq: event.Seq, At: event.At, Kind: string(event.Kind)})
	drop := func(lists ...*[]engine.Event) {
		for _, list := range lists {
			*list = slices.DeleteFunc(*list, func(e engine.Event) bool { return e.Ref() == event.Ref() })
		}
	}
	switch event.Kind {
	case engine.EventCreated, engine.EventReopened:
		drop(&o.closed)
		if !isOrphan(event.Ticket) {
			o.tickets = append(o.tickets, event)
		}
		if isFilm(event.Ticket) {
			o.films = append(o.films, event)
		}
	case engine.EventActivated:
		o.stages = append(o.stages, event)
	case engine.EventOffered:
		o.offers = append(o.offers, event)
	case engine.EventAssigned:
		drop(&o.offers, &o.held, &o.pulled)
		if o.held = append(o.held, event); event.How == engine.HowPull {
			o.pulled = append(o.pulled, event)
		}
	case engine.EventUnassigned:
		drop(&o.held, &o.pulled)
	case engine.EventPassed:
		drop(&o.offers)
	case engine.EventClosed:
		o.closed = append(o.closed[max(0, len(o.closed)-20):], event)
		fallthrough
	case engine.EventDeleted, engine.EventCompleted, engine.EventCancelled:
		drop(&o.tickets, &o.films, &o.stages, &o.offers, &o.held, &o.pulled)
	default:
	}
}

// any picks from one of the observer's lists, unless it is empty.
func (o *observer) any(rng *rand.Rand, list *[]engine.Event) (engine.Event, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(*list) == 0 {
		return engine.Event{}, false
	}
	return pick(rng, *list...), true
}

func (o *observer) openTickets() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.tickets)
}

// pause reports whether the whole time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
