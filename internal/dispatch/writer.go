package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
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

	board   *scheduler.Board // nil until loaded, and after a failed round
	version store.Version
	// loadTime is how long the last load took.
	loadTime   time.Duration
	quarantine quarantine
}

func (d *writer) serve() {
	for first := range d.queue {
		if !first.claim() || d.turnAway(first) {
			continue
		}
		w := &work{jobs: []*job{first}, size: first.size()}
		d.gather(w)
		relieve := d.pressure.rise(w)
		d.run(w)
		relieve()
		if d.board != nil && d.guard(func() error { d.board.Trim(); return nil }) != nil {
			d.board = nil
		}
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

// turnAway fails a job that is in quarantine, and reports whether it did.
func (d *writer) turnAway(j *job) bool {
	held := d.quarantine.holds(j)
	if held {
		j.finish(ErrInternal)
	}
	return held
}

// gather adds the jobs that are already waiting, and returns them. It never waits for more.
func (d *writer) gather(w *work) []*job {
	had := len(w.jobs)
	for len(d.queue) > 0 && w.size < roundSize && !w.jobs[len(w.jobs)-1].last() {
		if next := <-d.queue; next.claim() && !d.turnAway(next) {
			w.jobs, w.size = append(w.jobs, next), w.size+next.size()
		}
	}
	return w.jobs[had:]
}

// run answers the jobs. If their round is lost it runs each again alone, so that one bad command
// cannot fail the others.
func (d *writer) run(w *work) {
	err := d.attempt(w)
	if !errors.Is(err, errLost) {
		d.answer(w.jobs, err)
		return
	}
	for _, j := range w.jobs {
		if d.turnAway(j) {
			continue
		}
		alone := &work{jobs: []*job{j}, size: roundSize}
		if err == nil || errors.Is(err, errLost) || errors.Is(err, ErrInternal) { // otherwise the database has gone, for all of them
			err = d.attempt(alone)
		}
		d.answer(alone.jobs, err)
	}
}

// attempt runs the jobs as one round. A job that panics is failed and taken out of w, and the
// round runs again without it.
func (d *writer) attempt(w *work) error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTimeout)
	defer cancel()
	for len(w.jobs) > 0 {
		began := time.Now()
		err := d.guard(func() error { return d.round(ctx, w) })
		if errors.Is(err, errLost) {
			d.log.Warn("a round was lost", zap.String("workspace", d.workspace.ID), zap.Error(err))
		}
		if !errors.Is(err, ErrInternal) {
			return err
		}
		culprit := w.running.job
		if culprit == nil {
			return d.blameRound(w)
		}
		cost := time.Duration(0)
		if w.running.deciding {
			d.board, cost = nil, max(d.loadTime, time.Since(began))
		}
		d.quarantine.add(suspectOf(w.running.command), cost, d.leastPause)
		w.leave()
		culprit.finish(ErrInternal)
		w.jobs = slices.DeleteFunc(w.jobs, func(j *job) bool { return j == culprit || d.turnAway(j) })
	}
	return nil
}

// blameRound deals with a panic outside any one command: in loading the board, or in what the round
// did for all of its jobs.
func (d *writer) blameRound(w *work) error {
	loaded := d.board != nil
	d.board = nil
	switch {
	case !loaded:
		d.quarantine.add(loading, d.loadTime, d.leastPause)
	case len(w.jobs) > 1:
		return fmt.Errorf("%w: it panicked", errLost)
	default:
		for _, s := range w.jobs[0].suspects() {
			if s != loading {
				d.quarantine.add(s, d.loadTime, d.leastPause)
			}
		}
	}
	return ErrInternal
}

func (d *writer) answer(jobs []*job, err error) {
	if err != nil {
		err = d.unavailable(err)
	}
	// Writers first: they should not wait for readers.
	for _, j := range jobs {
		if err == nil {
			d.quarantine.acquit(j)
		}
		if j.view == nil || err != nil {
			j.finish(err)
		}
	}
	for _, j := range jobs {
		if j.view != nil && err == nil {
			// A view changes nothing, so the board is still good if it panics.
			j.finish(d.guard(func() error { return j.view(d.board) }))
		}
	}
}
