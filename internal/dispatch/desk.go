package dispatch

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
)

const (
	queueLength = 1024
	// roundSize is the number of tickets past which a round takes no further job.
	roundSize = 4096
	// roundTimeout ends a round on a database that has stopped answering.
	roundTimeout = 5 * time.Minute
)

// desk serves one workspace. Only its goroutine touches the board.
type desk struct {
	*Dispatcher
	workspace store.Workspace
	queue     chan *job

	board   *engine.Board // nil until loaded, and after a failed round
	version store.Version
}

func (d *desk) serve() {
	for first := range d.queue {
		if !first.claim() {
			continue
		}
		w := &work{jobs: []*job{first}, size: first.size()}
		d.gather(w)
		relieve := d.pressure.rise(w)
		d.run(w)
		relieve()
		if d.board != nil {
			d.board.Trim()
		}
	}
}

// work is the jobs of one round.
type work struct {
	jobs []*job
	size int
	// missed counts the items that other processes had changed since this one's last round.
	missed int
}

// gather adds the jobs that are already waiting, and returns them. It never waits for more.
func (d *desk) gather(w *work) []*job {
	had := len(w.jobs)
	for len(d.queue) > 0 && w.size < roundSize && !w.jobs[len(w.jobs)-1].last() {
		if next := <-d.queue; next.claim() {
			w.jobs, w.size = append(w.jobs, next), w.size+next.size()
		}
	}
	return w.jobs[had:]
}

// run answers the jobs. If their round is lost it runs each again alone, so that one bad command
// cannot fail the others.
func (d *desk) run(w *work) {
	err := d.attempt(w)
	if !errors.Is(err, errLost) {
		d.answer(w.jobs, err)
		return
	}
	for _, j := range w.jobs {
		alone := &work{jobs: []*job{j}, size: roundSize}
		if err == nil || errors.Is(err, errLost) { // otherwise the database has gone, for all of them
			err = d.attempt(alone)
		}
		d.answer(alone.jobs, err)
	}
}

func (d *desk) attempt(w *work) error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTimeout)
	defer cancel()
	err := d.round(ctx, w)
	if errors.Is(err, errLost) {
		d.log.Warn("a round was lost", zap.String("workspace", d.workspace.ID), zap.Error(err))
	}
	return err
}

func (d *desk) answer(jobs []*job, err error) {
	if err != nil && !errors.Is(err, errPanic) {
		err = d.unavailable(err)
	}
	// Writers first: they should not wait for readers.
	for _, j := range jobs {
		if j.view == nil || err != nil {
			j.err = err
			close(j.done)
		}
	}
	for _, j := range jobs {
		if j.view != nil && err == nil {
			j.err = guard(func() error { return j.view(d.board) })
			close(j.done)
		}
	}
}
