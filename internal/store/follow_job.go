package store

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// gatherFor is how long events gather before the followers take them in.
	gatherFor = time.Second
	// sweepEvery is how often the database is asked for what another process left undone, or a failure did.
	sweepEvery = time.Minute
	// busyPoll is how often a job that makes way asks whether it still has to.
	busyPoll = 100 * time.Millisecond
)

// Following says how the background job of the followers runs.
type Following struct {
	// Ledger is the follower that [LedgerFollower] made.
	Ledger Follower
	// While Busy reports true the job makes way, until events have waited for Patience. So a load that never ends
	// cannot stop it for ever.
	Busy     func() bool
	Patience time.Duration
	// Failed is told of each failure. That follower of that workspace is tried again within a minute.
	Failed func(error)
}

// Follow keeps every follower close behind the event log until ctx ends, so that a read has little to catch up on.
// It visits only the workspaces in which this Store has logged events, and those that a sweep finds behind. Several
// processes may run it at once.
func (s *Store) Follow(ctx context.Context, how Following) error {
	job := followJob{Following: how, store: s}
	var swept time.Time
	for behind := false; ctx.Err() == nil; {
		if !behind {
			pause(ctx, gatherFor)
			job.since = time.Now()
		}
		if time.Since(swept) >= sweepEvery {
			swept, job.failing = time.Now(), map[followed]bool{}
			job.sweep(ctx)
		}
		behind = job.pass(ctx)
	}
	return ctx.Err()
}

type followJob struct {
	Following
	store *Store
	// since is when the job last had nothing left to do.
	since   time.Time
	failing map[followed]bool
}

type followed struct{ workspace, follower string }

func (j *followJob) sweep(ctx context.Context) {
	rows, _ := j.store.pool.Query(ctx, `SELECT id, num, secret FROM workspaces JOIN heads h ON h.workspace = num WHERE h.seq > 0 AND $1 > (
		SELECT count(*) FROM cursors c WHERE c.workspace = num AND c.seq >= h.seq AND backfill IS NULL)`, len(followerNames))
	var ws Workspace
	_, err := pgx.ForEachRow(rows, []any{&ws.ID, &ws.Num, &ws.Secret}, func() error {
		j.store.unfollowed.add(ws)
		return nil
	})
	if err != nil && ctx.Err() == nil {
		j.Failed(err)
	}
}

// pass gives each follower of each workspace with new events one step, so that a long backlog holds up no other
// workspace. It reports whether any is still behind.
func (j *followJob) pass(ctx context.Context) (behind bool) {
	for _, ws := range j.store.unfollowed.take() {
		for _, f := range append(slices.Clone(ownFollowers), j.Ledger) {
			key := followed{ws.ID, f.name}
			if j.failing[key] {
				continue
			}
			switch done, err := j.step(ctx, ws, f); {
			case ctx.Err() != nil:
				return false
			case err != nil:
				j.failing[key] = true
				j.Failed(err)
			case !done:
				behind = true
				j.store.unfollowed.add(ws)
			}
		}
	}
	return behind
}

// step rests afterwards while rounds are committing, so that two in three of them have the machine to themselves.
func (j *followJob) step(ctx context.Context, ws Workspace, f Follower) (done bool, err error) {
	for j.Busy() && time.Since(j.since) < j.Patience && ctx.Err() == nil {
		pause(ctx, busyPoll)
	}
	start := time.Now()
	at, last, err := j.store.cursorOf(ctx, ws, f)
	if err == nil && !at.reached(last) {
		at, err = j.store.advance(ctx, ws, f, last)
	}
	if time.Since(time.Unix(0, j.store.lastCommit.Load())) < gatherFor {
		pause(ctx, 2*time.Since(start))
	}
	return at.reached(last), err
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// workspaceSet is safe for concurrent use.
type workspaceSet struct {
	mu  sync.Mutex
	all map[int32]Workspace
}

func (s *workspaceSet) add(ws Workspace) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.all = map[int32]Workspace{}
	}
	s.all[ws.Num] = ws
}

// take empties the set, and returns what it had.
func (s *workspaceSet) take() map[int32]Workspace {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.all
	s.all = nil
	return all
}
