// Package slots shares a worker's outgoing calls among workspaces and their destinations, so that an
// agent, a receiver or a mail server that is slow or down holds up only its own calls.
package slots

import (
	"errors"
	"sync"
	"time"
)

const (
	// capacity is how many calls may be in flight, not counting those that use a reserve.
	capacity = 512
	// reserve is how many more destinations a workspace that has used its share may still call, once each.
	reserve = 16
	// retryGap is the least time between two retries in one workspace. Each is work for Temporal.
	retryGap = 50 * time.Millisecond
)

// ErrFull marks an attempt that was put off for want of a slot.
var ErrFull = errors.New("too many calls are in flight")

// Destination is an agent, a webhook or the mail server, as one workspace uses it.
type Destination struct{ Workspace, Name string }

// Pool counts the calls in flight. The zero value is ready to use, and safe for concurrent use.
type Pool struct {
	mu         sync.Mutex
	inFlight   int
	workspaces map[string]*workspace
}

type workspace struct {
	inFlight int
	refused  int
	calls    map[string]*calls    // by destination, while it has any
	retries  map[string]time.Time // the last retry planned for each destination, until it has passed
}

type calls struct {
	inFlight int
	// fullAt is how many were in flight when one was refused. It is 0 again once half have ended.
	fullAt int
}

// Take returns a slot for one call, unless the destination has its share.
//
// A share is always a part of what is still free, so it shrinks as others need more and something
// is always left. Alone, a destination gets a third of the pool and a workspace half.
func (p *Pool) Take(to Destination) (release func(), ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w, free := p.workspace(to.Workspace), max(capacity-p.inFlight, 0)
	c := w.calls[to.Name]
	switch {
	case c == nil && w.inFlight < free+reserve:
		c = &calls{}
		w.calls[to.Name] = c
	case c == nil || w.inFlight+c.inFlight >= free:
		if w.refused++; c != nil {
			c.fullAt = c.inFlight
		}
		return nil, false
	}
	p.inFlight, w.inFlight, c.inFlight = p.inFlight+1, w.inFlight+1, c.inFlight+1
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.inFlight, w.inFlight, c.inFlight = p.inFlight-1, w.inFlight-1, c.inFlight-1
		if c.inFlight <= c.fullAt/2 {
			c.fullAt = 0
		}
		if c.inFlight == 0 {
			delete(w.calls, to.Name)
		}
	}, true
}

// PlanRetry returns how long a call that failed or found no slot must wait, at the least, for its
// turn. A workspace's destinations share its retries equally, however many calls each has waiting.
func (p *Pool) PlanRetry(to Destination, now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	retries := p.workspace(to.Workspace).retries
	for name, last := range retries {
		if !last.After(now) {
			delete(retries, name)
		}
	}
	if _, waiting := retries[to.Name]; !waiting {
		retries[to.Name] = now
	}
	retries[to.Name] = retries[to.Name].Add(retryGap * time.Duration(len(retries)))
	return retries[to.Name].Sub(now)
}

// Saturated reports whether some destination has more calls to make than its share.
func (p *Pool) Saturated() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.workspaces {
		for _, c := range w.calls {
			if c.fullAt > 0 {
				return true
			}
		}
	}
	return false
}

func (p *Pool) workspace(id string) *workspace {
	if p.workspaces == nil {
		p.workspaces = map[string]*workspace{}
	}
	if p.workspaces[id] == nil {
		p.workspaces[id] = &workspace{calls: map[string]*calls{}, retries: map[string]time.Time{}}
	}
	return p.workspaces[id]
}
