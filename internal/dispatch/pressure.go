package dispatch

import (
	"sync"
	"time"
)

// pressure tells whether callers outside Temporal send more than 500 tickets a second, and their rounds take more
// than a quarter of the time. Time alone would not do, since rounds are also slow when workflows use the
// processor. Each round adds credit, which runs down with the clock, and pressure is high while much is left.
type pressure struct {
	mu      sync.Mutex
	until   time.Time // when the credit runs out
	wasHigh time.Time // when it was last high at the start of a round
	active  int       // large rounds under way
}

const (
	creditPerTicket = 2 * time.Millisecond
	// After one slow round the background work resumes, and could keep a caller who waits for each answer below 500 a
	// second for good. So for recoveryTime after pressure was high, 50 a second will do.
	creditInRecovery  = 20 * time.Millisecond
	recoveryTime      = 5 * time.Second
	pressureThreshold = 100 * time.Millisecond
	pressureMemory    = 400 * time.Millisecond
	largeRound        = 100
)

// beginRound notes that a round begins, and returns the function to call when it ends.
func (p *pressure) beginRound(w *work) (end func()) {
	start, large := time.Now(), 0
	if w.fromOutside() >= largeRound {
		large = 1
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active += large; p.until.Sub(start) > pressureThreshold {
		p.wasHigh = start
	}
	perTicket := creditPerTicket
	if start.Sub(p.wasHigh) < recoveryTime {
		perTicket = creditInRecovery
	}
	return func() {
		now := time.Now()
		took := now.Sub(start)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.active -= large
		credit := max(p.until.Sub(start), 0) + min(4*took, time.Duration(w.fromOutside())*perTicket) - took
		p.until = now.Add(min(credit, pressureMemory))
	}
}

// fromOutside counts the tickets of callers outside Temporal. If there are any, it adds those that other processes
// changed meanwhile, since a load balancer spreads one flood over all of them.
func (w *work) fromOutside() (tickets int) {
	for _, j := range w.jobs {
		if j.fromOutside() {
			tickets += j.size()
		}
	}
	if tickets == 0 {
		return 0
	}
	return tickets + w.missed
}

func (p *pressure) high() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.active > 0 || time.Until(p.until) > pressureThreshold
}
