package dispatch

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

// job is one caller's place in a workspace's queue: commands to run, or a view to read.
type job struct {
	requests []Request
	keys     []store.RequestKey // one for each request
	outcomes []Outcome

	needs   scheduler.Needs
	view    func(*scheduler.Board) error
	fetched fetched

	claimed atomic.Bool
	err     error
	done    chan struct{}
}

func newWrite(requests []Request) (*job, error) {
	j := &job{requests: requests, keys: make([]store.RequestKey, len(requests)), outcomes: make([]Outcome, len(requests))}
	for i, request := range requests {
		if request.Key == "" {
			continue
		}
		sum, err := fingerprint(request.Command)
		if err != nil {
			return nil, engine.Errorf(engine.Invalid, "", "the command cannot be written as JSON: %v", err)
		}
		j.keys[i] = store.NewRequestKey(request.Caller, request.Key, sum, func() []byte { return version1Fingerprint(request.Command) })
	}
	return j, nil
}

// claim returns true only once: to the round that runs the job, or to the caller if they give up first.
func (j *job) claim() bool { return j.claimed.CompareAndSwap(false, true) }

// finish answers the job's caller.
func (j *job) finish(err error) {
	j.err = err
	close(j.done)
}

// readSize is what reading one item adds to a job's size. A round keeps all that it reads in memory until it ends,
// so this limits it to one long page or some dozens of single items.
const readSize = roundSize / 64

// size is roughly how many tickets the job handles.
func (j *job) size() int {
	size := readSize * (len(j.needs.Tickets) + len(j.needs.Whole) + len(j.needs.Outlines))
	for _, request := range j.requests {
		size++
		switch batch := scheduler.Unwrap(request.Command).(type) {
		case engine.Put:
			size += len(batch.Tickets)
		case scheduler.Sync:
			size += len(batch.Issues)
		}
	}
	return size
}

// fromOutside reports whether the job has a command that no workflow sent.
func (j *job) fromOutside() bool {
	return slices.ContainsFunc(j.requests, func(r Request) bool {
		_, looks := r.Command.(scheduler.Look)
		return !looks && r.Sender.Workflow == engine.Ref{}
	})
}

// slowFrom is the number of tickets or deadlines past which a round may take more than a few seconds.
const slowFrom = 1000

// wants says what the round has to read for some of its jobs.
func (w *work) wants(board *scheduler.Board, jobs []*job) store.Wants {
	// A new SLA can make the whole backlog due at one instant. The margin is for the database's clock.
	wants := store.Wants{Slow: board.HasDue(slowFrom, time.Now().Add(5*time.Second))}
	for _, j := range jobs {
		wants.Add(j.needs)
		for i, request := range j.requests {
			w.enter(j, request.Command, false)
			needs := board.Needs(request.Command)
			w.leave()
			_, applies := scheduler.Unwrap(request.Command).(engine.Apply)
			wants.Write = true
			wants.Slow = wants.Slow || applies || len(needs.Tickets)+len(needs.Live) > slowFrom
			wants.Add(needs)
			if key := j.keys[i]; key.Stored != nil {
				wants.Keys = append(wants.Keys, key.Stored, key.Unscoped)
			}
		}
	}
	return wants
}

// endsRound reports whether no other job may follow this one in its round, which is so for a workspace file. The
// records that a file needs depend on the configuration, which an earlier file in the round could change.
func (j *job) endsRound() bool {
	return slices.ContainsFunc(j.requests, func(r Request) bool {
		_, applies := scheduler.Unwrap(r.Command).(engine.Apply)
		return applies
	})
}
