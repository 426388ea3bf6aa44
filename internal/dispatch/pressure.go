package dispatch

import (
	"sync"
	"time"
)

// pressure tells whether outside callers send more than 500 tickets a second, and their rounds take
// more than a quarter of the time. Time alone would not do, since rounds also last long when
// workflows have the processor. Each round earns credit, which runs down with the clock.
type pressure struct {
	mu     sync.Mutex
	until  time.Time // when the credit runs out
	active int       // large rounds under way
}

const (
	creditPerTicket   = 2 * time.Millisecond
	pressureThreshold = 100 * time.Millisecond
	pressureMemory    = 400 * time.Millisecond
	largeRound        = 100
)

// rise notes that a round begins, and returns what notes its end.
func (p *pressure) rise(jobs []*job) (relieve func()) {
	start, tickets, large := time.Now(), 0, 0
	for _, j := range jobs {
		if j.fromOutside() {
			tickets += j.size()
		}
	}
	if tickets >= largeRound {
		large = 1
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active += large
	return func() {
		now := time.Now()
		took := now.Sub(start)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.active -= large
		credit := max(p.until.Sub(start), 0) + min(4*took, time.Duration(tickets)*creditPerTicket) - took
		p.until = now.Add(min(credit, pressureMemory))
	}
}

func (p *pressure) high() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.active > 0 || time.Until(p.until) > pressureThreshold
}
