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

// floor is what the clients know of the workspace, from following its events. It is always a
// little behind, as a person's screen is, so they also act on work that has moved on.
type floor struct {
	mu sync.Mutex
	// Each list holds the event that put the item on it.
	tickets, films, stages, offers, closed []engine.Event
	// seen is every event, as it was when first read.
	seen []check.Sighting
}

// follow reads new events from one server after another until ctx ends.
func (f *floor) follow(ctx context.Context, servers []*client.Client) {
	var after int64
	for turn := 0; pause(ctx, 40*time.Millisecond); turn++ {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		page, _ := servers[turn%len(servers)].Events(attempt, client.EventFilter{After: after}) // The next turn tries again.
		cancel()
		for _, event := range page.Events {
			f.note(event)
			after = event.Seq
		}
	}
}

func (f *floor) note(event engine.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seen = append(f.seen, check.Sighting{Seq: event.Seq, At: event.At, Kind: string(event.Kind)})
	drop := func(lists ...*[]engine.Event) {
		for _, list := range lists {
			*list = slices.DeleteFunc(*list, func(e engine.Event) bool { return e.Ref() == event.Ref() })
		}
	}
	switch event.Kind {
	case engine.EventCreated, engine.EventReopened:
		drop(&f.closed)
		if !isOrphan(event.Ticket) {
			f.tickets = append(f.tickets, event)
		}
		if isFilm(event.Ticket) {
			f.films = append(f.films, event)
		}
	case engine.EventActivated:
		f.stages = append(f.stages, event)
	case engine.EventOffered:
		f.offers = append(f.offers, event)
	case engine.EventAssigned, engine.EventPassed:
		drop(&f.offers)
	case engine.EventClosed:
		f.closed = append(f.closed[max(0, len(f.closed)-20):], event)
		fallthrough
	case engine.EventDeleted, engine.EventCompleted, engine.EventCancelled:
		drop(&f.tickets, &f.films, &f.stages, &f.offers)
	default:
	}
}

// any picks from one of the floor's lists, unless it is empty.
func (f *floor) any(rng *rand.Rand, list *[]engine.Event) (engine.Event, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(*list) == 0 {
		return engine.Event{}, false
	}
	return pick(rng, *list...), true
}

func (f *floor) openTickets() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.tickets)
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
