package dispatch

import (
	"slices"
	"sync"
	"time"
)

// pressure tells whether rounds for outside callers take more than a quarter of the time. Each
// such round earns four times its length in credit, which runs down with the clock.
type pressure struct {
	mu     sync.Mutex
	until  time.Time // when the credit runs out
	active int       // large rounds under way
}

const (
	pressureThreshold = 20 * time.Millisecond
	pressureMemory    = 250 * time.Millisecond
	largeJob          = 100
)

// rise notes that a round begins, and returns what notes its end.
func (p *pressure) rise(jobs []*job) (relieve func()) {
	if !slices.ContainsFunc(jobs, (*job).fromOutside) {
		return func() {}
	}
	start, large := time.Now(), 0
	if slices.ContainsFunc(jobs, func(j *job) bool { return j.size() >= largeJob }) {
		large = 1
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active += large
	return func() {
		now := time.Now()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.active -= large
		credit := max(p.until.Sub(start), 0) + 3*now.Sub(start)
		p.until = now.Add(min(credit, pressureMemory))
	}
}

func (p *pressure) high() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.active > 0 || time.Until(p.until) > pressureThreshold
}
