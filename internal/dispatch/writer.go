package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

const (
	queueLength = 1024
	// roundSize is the number of tickets past which a round takes no further job.
	roundSize = 4096
	// roundTimeout ends a round on a database that has stopped answering.
	roundTimeout = 5 * time.Minute
)

// writer serves one workspace. Only its goroutine touches the board.
type writer struct {
	*Dispatcher
	workspace store.Workspace
	queue     chan *job
	// reads has the jobs that have fetched their records, and fetching an entry for each that may have any.
	reads    chan *job
	fetching chan struct{}
	// revision is that of version, for other goroutines.
	revision atomic.Int64

	board   *scheduler.Board // nil until loaded, and after a failed round
	version store.Version
	bodies  bodyCache
	recent  recent
	// reverted is what the board has yet to restore after a round that assumed wrongly. See assumedRound.
	reverted  scheduler.Changes
	waryUntil time.Time
	// loadTime is how long the last load took.
	loadTime   time.Duration
	quarantine quarantine
}

func (wr *writer) serve() {
	for {
		reads := wr.reads
		if len(wr.queue) > 0 {
			reads = nil
		}
		select {
		case j := <-reads:
			wr.serveRead(j)
		case first, open := <-wr.queue:
			if !open {
				wr.serveReads(roundTimeout)
				return
			}
			began := time.Now()
			wr.serveRound(first)
			wr.serveReads(time.Since(began) / 4)
		}
	}
}

func (wr *writer) serveRound(first *job) {
	if !first.claim() || wr.rejectQuarantined(first) {
		return
	}
	w := &work{jobs: []*job{first}, size: first.size()}
	wr.gather(w)
	end := wr.pressure.beginRound(w)
	wr.run(w)
	end()
	wr.trim()
}

// moveTo notes that the board has come to a version by these changes.
func (wr *writer) moveTo(version store.Version, changed []scheduler.Record) {
	wr.version = version
	wr.revision.Store(version.Revision)
	wr.bodies.note(changed)
	wr.recent.note(version.Revision, changed)
}

// lend takes records of the board's own revision.
func (wr *writer) lend(records []scheduler.Record) {
	wr.board.Lend(records)
	wr.bodies.note(records)
}

func (wr *writer) trim() {
	if wr.board != nil && wr.guard(func() error { wr.board.Trim(); return nil }) != nil {
		wr.board = nil
	}
}

// work is the jobs of one round.
type work struct {
	jobs []*job
	size int
	// missed counts the items that other processes had changed since this one's last round.
	missed int
	// running is the command that the engine is busy with, and so the one to blame for a panic.
	running struct {
		job     *job
		command engine.Command
		// deciding is set if the command may have changed the board.
		deciding bool
	}
}

func (w *work) enter(j *job, command engine.Command, deciding bool) {
	w.running.job, w.running.command, w.running.deciding = j, command, deciding
}

func (w *work) leave() { w.running.job = nil }

// rejectQuarantined fails a job that is in quarantine, and reports whether it did.
func (wr *writer) rejectQuarantined(j *job) bool {
	held := wr.quarantine.blocks(j)
	if held {
		j.finish(ErrInternal)
	}
	return held
}

// gather adds the jobs that are already waiting, and returns them. It never waits for more.
func (wr *writer) gather(w *work) []*job {
	had := len(w.jobs)
	for len(wr.queue) > 0 && w.size < roundSize && !w.jobs[len(w.jobs)-1].endsRound() {
		if next := <-wr.queue; next.claim() && !wr.rejectQuarantined(next) {
			w.jobs, w.size = append(w.jobs, next), w.size+next.size()
		}
	}
	return w.jobs[had:]
}

// run answers the jobs. If their round is lost it runs each again alone, so that one bad command
// cannot fail the others.
func (wr *writer) run(w *work) {
	err := wr.attempt(w)
	if !errors.Is(err, errNotCommitted) {
		wr.answer(w.jobs, err)
		return
	}
	for _, j := range w.jobs {
		if wr.rejectQuarantined(j) {
			continue
		}
		alone := &work{jobs: []*job{j}, size: roundSize}
		if err == nil || errors.Is(err, errNotCommitted) || errors.Is(err, ErrInternal) { // otherwise the database has gone, for all of them
			err = wr.attempt(alone)
		}
		wr.answer(alone.jobs, err)
	}
}

// attempt runs the jobs as one round. A job that panics is failed and taken out of w, and the
// round runs again without it.
func (wr *writer) attempt(w *work) error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTimeout)
	defer cancel()
	for len(w.jobs) > 0 {
		began := time.Now()
		err := wr.guard(func() error { return wr.round(ctx, w) })
		if errors.Is(err, errNotCommitted) {
			wr.log.Warn("a round was lost", zap.String("workspace", wr.workspace.ID), zap.Error(err))
		}
		if !errors.Is(err, ErrInternal) {
			return err
		}
		culprit := w.running.job
		if culprit == nil {
			return wr.quarantineRound(w)
		}
		cost := time.Duration(0)
		if w.running.deciding {
			wr.board, cost = nil, max(wr.loadTime, time.Since(began))
		}
		wr.quarantine.add(suspectOf(w.running.command), cost, wr.leastPause)
		w.leave()
		culprit.finish(ErrInternal)
		w.jobs = slices.DeleteFunc(w.jobs, func(j *job) bool { return j == culprit || wr.rejectQuarantined(j) })
	}
	return nil
}

// quarantineRound handles a panic that no single command caused: one in loading the board, or in the round's shared
// work.
func (wr *writer) quarantineRound(w *work) error {
	loaded := wr.board != nil
	wr.board = nil
	switch {
	case !loaded:
		wr.quarantine.add(loading, wr.loadTime, wr.leastPause)
	case len(w.jobs) > 1:
		return fmt.Errorf("%w: it panicked", errNotCommitted)
	default:
		for _, s := range w.jobs[0].suspects() {
			if s != loading {
				wr.quarantine.add(s, wr.loadTime, wr.leastPause)
			}
		}
	}
	return ErrInternal
}

func (wr *writer) answer(jobs []*job, err error) {
	if err != nil {
		err = wr.unavailable(err)
	}
	// Writers first: they should not wait for readers.
	for _, j := range jobs {
		if err == nil {
			wr.quarantine.forget(j)
		}
		if j.view == nil || err != nil {
			j.finish(err)
		}
	}
	for _, j := range jobs {
		if j.view != nil && err == nil {
			// A view changes nothing, so the board is still good if it panics.
			j.finish(wr.guard(func() error { return j.view(wr.board) }))
		}
	}
}
