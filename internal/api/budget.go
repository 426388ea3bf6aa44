package api

import (
	"net/http"
	"runtime"
	"sync"

	"github.com/allot/allot/engine"
)

const (
	// workspaceBytes is the most that one workspace's requests in flight may take. The process has
	// room for twice that.
	workspaceBytes = 128 << 20
	// bulkBytes is where large calls stop, so that they cannot starve single tickets.
	bulkBytes = 100 << 20
	// callBytes is the most that one call counts for, so that the largest can still be served.
	callBytes = 80 << 20
	// workspaceStreams is the most event streams that one workspace may have open.
	workspaceStreams = 1000
)

var errOverloaded = engine.Errorf(engine.Unavailable, "", "too many requests are in flight; try again in a moment")

// budget bounds memory under overload. It refuses at once, since a queue would only hide the load.
type budget struct {
	bytes, streams pool
	// oversized lets only one call at a time decode a body that takes more than callBytes.
	oversized sync.Mutex
}

// pool counts what each workspace has taken of something.
type pool struct {
	mu    sync.Mutex
	taken map[string]int64
}

// take adds to a workspace's count if fits allows it. Fits is given the new count, and the sum of the other
// workspaces' counts, each capped at limit.
func (p *pool) take(workspace string, amount, limit int64, fits func(own, others int64) bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	var others int64
	for other, taken := range p.taken {
		if other != workspace {
			others += min(taken, limit)
		}
	}
	if !fits(p.taken[workspace]+amount, others) {
		return false
	}
	p.addLocked(workspace, amount)
	return true
}

// takeShare is take for a workspace that may have half of what the others leave of twice the limit.
// Alone it gets the limit, and whatever it takes, some is left for the next.
func (p *pool) takeShare(workspace string, amount, limit int64) bool {
	return p.take(workspace, amount, limit, func(own, others int64) bool { return own <= limit-others/2 })
}

// add changes a workspace's count without any check.
func (p *pool) add(workspace string, amount int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.addLocked(workspace, amount)
}

func (p *pool) addLocked(workspace string, amount int64) {
	if p.taken == nil {
		p.taken = map[string]int64{}
	}
	if p.taken[workspace] += amount; p.taken[workspace] == 0 {
		delete(p.taken, workspace)
	}
}

// readBytes is what any read takes: its connection, and an answer of ordinary size.
const readBytes = 128 << 10

// cost is what a request takes besides its body and a large answer.
func (r *route) cost() int64 {
	if r.method == http.MethodGet {
		return readBytes
	}
	return 16 << 10
}

// reservation is a call's part of the budget.
type reservation struct {
	workspace string
	bytes     int64
	// owed is what was asked for before the caller was known.
	owed      int64
	oversized bool // whether the call holds budget.oversized
}

// reserve counts memory that the call is about to take, or refuses the call. Nothing is counted until
// the caller is known, so that requests without a key cannot use up the budget of those with one.
func (c *call) reserve(bytes int64) error {
	r := &c.reserved
	if c.caller.Workspace == "" {
		r.owed += bytes
		return nil
	}
	bytes = min(bytes+r.owed, callBytes-r.bytes)
	if bytes == 0 {
		return nil
	}
	r.workspace = c.caller.Workspace
	var taken bool
	if r.bytes+bytes <= maxSmallBody {
		taken = c.budget.bytes.takeShare(r.workspace, bytes, workspaceBytes)
	} else {
		// One workspace that has taken all it may still leaves room for another's largest call.
		taken = c.budget.bytes.take(r.workspace, bytes, workspaceBytes, func(own, others int64) bool {
			return own <= bulkBytes && own+others <= bulkBytes+workspaceBytes
		})
	}
	if !taken {
		return errOverloaded
	}
	r.bytes, r.owed = r.bytes+bytes, 0
	return nil
}

// reserveDecoded reserves the memory that a body decodes to. Past callBytes it also takes the oversized lock. The
// body has arrived by now, so a slow client cannot hold that lock.
func (c *call) reserveDecoded(bytes int) error {
	oversized := c.reserved.bytes+int64(bytes) > callBytes
	if err := c.reserve(int64(bytes)); err != nil || !oversized {
		return err
	}
	c.budget.oversized.Lock()
	c.reserved.oversized = true
	runtime.GC() // or the last such body could still be in memory as this one is built
	return nil
}

// dropDecoded releases the oversized lock, if the call holds it.
func (c *call) dropDecoded() {
	if c.reserved.oversized {
		c.reserved.oversized = false
		c.budget.oversized.Unlock()
	}
}

// charge counts memory that can no longer be refused, such as the answer to a write that has committed.
// A negative number gives memory back.
func (c *call) charge(bytes int64) {
	r := &c.reserved
	if r.workspace == "" {
		return // the call was refused before anything was counted
	}
	bytes = min(bytes, callBytes-r.bytes)
	c.budget.bytes.add(r.workspace, bytes)
	r.bytes += bytes
}

func (c *call) release() {
	c.dropDecoded()
	c.charge(-c.reserved.bytes)
	c.reserved = reservation{}
}
