package simulate

import "sync"

// progress averages runs that go side by side, and tells one listener, one call at a time.
type progress struct {
	mu   sync.Mutex
	done []float64
	tell func(float64)
}

func newProgress(runs int, tell func(float64)) *progress {
	return &progress{done: make([]float64, runs), tell: tell}
}

func (p *progress) set(run int, done float64) {
	if p.tell == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done[run] = done
	var sum float64
	for _, share := range p.done {
		sum += share
	}
	p.tell(sum / float64(len(p.done)))
}
