// Package dispatch runs commands through the engine and commits what they change.
//
// Each workspace has one queue and one goroutine, its writer, which owns the cached board. Whatever
// has gathered in the queue becomes one round, and so one transaction. Reads are served between rounds.
package dispatch

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

// Request is a command and who sends it.
type Request struct {
	Command engine.Command
	Sender  scheduler.Sender
	// Key makes a repeat return the first answer and do nothing. A refused command leaves no record.
	Key string
	// Caller says whose Key it is: the same Key from two callers is two keys. It is blank for the
	// keys that Allot makes itself, for Temporal's messages and agents' callbacks.
	Caller string
}

// Outcome is the answer to one request.
type Outcome struct {
	scheduler.Result
	// Err is the command's refusal.
	Err error
	// Repeated is set when the result is that of an earlier request with the same key.
	Repeated bool
}

// Dispatcher runs commands and reads for all of a process's workspaces. It is safe for concurrent use.
type Dispatcher struct {
	store      *store.Store
	log        *zap.Logger
	metrics    *metrics
	pressure   pressure
	commits    broadcast
	previews   chan struct{}
	leastPause time.Duration

	mu      sync.RWMutex
	writers map[string]*writer
	closed  bool
	running sync.WaitGroup
}

// New returns a dispatcher on the store. The registry may be nil.
func New(st *store.Store, log *zap.Logger, registry prometheus.Registerer) *Dispatcher {
	return &Dispatcher{
		store: st, log: log, metrics: newMetrics(registry),
		writers: map[string]*writer{}, previews: make(chan struct{}, 1), leastPause: leastPause,
	}
}

// Close finishes what is queued. Later calls are refused as unavailable.
func (d *Dispatcher) Close() {
	d.mu.Lock()
	if !d.closed {
		d.closed = true
		for _, writer := range d.writers {
			close(writer.queue)
		}
	}
	d.mu.Unlock()
	d.running.Wait()
}

// Do runs a command, and answers once it has settled and committed.
func (d *Dispatcher) Do(ctx context.Context, workspace string, request Request) (scheduler.Result, error) {
	outcomes, err := d.DoAll(ctx, workspace, []Request{request})
	if err != nil {
		return scheduler.Result{}, err
	}
	return outcomes[0].Result, outcomes[0].Err
}

// DoAll runs commands one after another in the same round. A refused one does not disturb the others.
// If one panics none is committed, and the error is ErrInternal.
func (d *Dispatcher) DoAll(ctx context.Context, workspace string, requests []Request) ([]Outcome, error) {
	j, err := newWrite(requests)
	if err != nil {
		return nil, err
	}
	wr, err := d.writerOf(ctx, workspace)
	if err != nil {
		return nil, err
	}
	if err := wr.submit(ctx, wr.queue, j); err != nil {
		return nil, err
	}
	return j.outcomes, nil
}

// Read calls view with the board as committed, including every write that any process has
// acknowledged. The named tickets are whole on it, open or not. A command that comes meanwhile waits, so view must
// be quick, and must not keep the board.
func (d *Dispatcher) Read(ctx context.Context, workspace string, tickets []string, view func(*scheduler.Board) error) error {
	return d.ReadWith(ctx, workspace, scheduler.Needs{Whole: tickets}, view)
}

// ReadWith is Read for a view that needs only parts of tickets, such as [scheduler.ItemNeeds] names. It cannot
// ask for Open or Statuses.
func (d *Dispatcher) ReadWith(ctx context.Context, workspace string, needs scheduler.Needs, view func(*scheduler.Board) error) error {
	wr, err := d.writerOf(ctx, workspace)
	if err != nil {
		return err
	}
	return wr.read(ctx, &job{needs: needs, view: view})
}

// ReadQueues is Read for a view that calls [scheduler.Board.Queues]. It first does that call's work in short parts, and
// lets other jobs go ahead of each.
func (d *Dispatcher) ReadQueues(ctx context.Context, workspace string, view func(*scheduler.Board) error) error {
	wr, err := d.writerOf(ctx, workspace)
	if err != nil {
		return err
	}
	return wr.readQueues(ctx, view)
}

// Items returns whole items in the order of refs, without those that do not exist. Items may be large,
// so [store.Store.MeasureItems] says how many of a long list to ask for at a time.
func (d *Dispatcher) Items(ctx context.Context, workspace string, refs []engine.Ref) ([]engine.Item, error) {
	items := make([]engine.Item, 0, len(refs))
	err := d.ReadWith(ctx, workspace, scheduler.ItemNeeds(refs...), func(board *scheduler.Board) error {
		for _, ref := range refs {
			if item, err := board.Item(ref); err == nil {
				items = append(items, item)
			}
		}
		return nil
	})
	return items, err
}

// Committed returns a channel that is closed at this process's next commit in the workspace, or in
// any workspace if that is blank. Other processes' commits do not close it.
func (d *Dispatcher) Committed(workspace string) <-chan struct{} { return d.commits.next(workspace) }

// Busy reports whether commands from outside Temporal are keeping the process busy, so that
// background work should make way.
func (d *Dispatcher) Busy() bool { return d.pressure.high() }

var errShuttingDown = engine.Errorf(engine.Unavailable, "", "the server is shutting down; try again")

// writerOf starts the workspace's writer if need be.
func (d *Dispatcher) writerOf(ctx context.Context, workspace string) (*writer, error) {
	ws, err := d.store.Workspace(ctx, workspace)
	if err != nil {
		return nil, d.unavailable(err)
	}
	d.mu.RLock()
	wr := d.writers[ws.ID]
	d.mu.RUnlock()
	if wr != nil {
		return wr, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, errShuttingDown
	}
	if d.writers[ws.ID] == nil {
		wr := &writer{
			Dispatcher: d, workspace: ws,
			queue: make(chan *job, queueLength), reads: make(chan *job, queueLength), fetching: make(chan struct{}, maxFetching),
		}
		d.writers[ws.ID] = wr
		d.running.Go(wr.serve)
	}
	return d.writers[ws.ID], nil
}

// submit puts a job in one of a writer's queues, and waits for it.
func (d *Dispatcher) submit(ctx context.Context, queue chan<- *job, j *job) error {
	j.done = make(chan struct{})
	if err := d.enqueue(queue, j); err != nil {
		return err
	}
	select {
	case <-j.done:
	case <-ctx.Done():
		if j.claim() {
			return ctx.Err()
		}
		<-j.done // a round has it, and a caller's cancellation never cancels a round
	}
	return j.err
}

func (d *Dispatcher) enqueue(queue chan<- *job, j *job) error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if d.closed {
		return errShuttingDown
	}
	select {
	case queue <- j:
		return nil
	default:
		d.metrics.shed.Inc()
		return engine.Errorf(engine.Unavailable, "", "too many commands are waiting for this workspace; try again")
	}
}

// unavailable logs a failure of the database, and returns what a caller may know of it.
func (d *Dispatcher) unavailable(err error) error {
	if engine.CodeOf(err) != "" || errors.Is(err, ErrInternal) {
		return err
	}
	d.log.Warn("the database is unavailable", zap.Error(err))
	return engine.Errorf(engine.Unavailable, "", "the database is unavailable; try again")
}
