package dispatch

import (
	"context"
	"errors"
	"slices"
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
		jobs := d.gather(first)
		if len(jobs) == 0 {
			continue
		}
		relieve := d.pressure.rise(jobs)
		d.run(jobs)
		relieve()
		if d.board != nil {
			d.board.Trim()
		}
	}
}

// gather takes what is already waiting, and never waits for more.
func (d *desk) gather(next *job) (jobs []*job) {
	for size := 0; next != nil; {
		if next.claim() {
			jobs = append(jobs, next)
			if size += next.size(); size >= roundSize || next.last() {
				break
			}
		}
		select {
		case next = <-d.queue:
		default:
			next = nil
		}
	}
	return jobs
}

// run answers the jobs. If their round is lost it runs each again alone, so that one bad command
// cannot fail the others.
func (d *desk) run(jobs []*job) {
	err := d.attempt(jobs)
	if !errors.Is(err, errLost) {
		d.answer(jobs, err)
		return
	}
	for _, j := range jobs {
		one := []*job{j}
		if err == nil || errors.Is(err, errLost) { // otherwise the database has gone, for all of them
			err = d.attempt(one)
		}
		d.answer(one, err)
	}
}

func (d *desk) attempt(jobs []*job) error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTimeout)
	defer cancel()
	err := d.round(ctx, jobs)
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
	for _, j := range slices.DeleteFunc(jobs, func(j *job) bool { return j.view == nil || err != nil }) {
		j.err = guard(func() error { return j.view(d.board) })
		close(j.done)
	}
}
