package dispatch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// waryFor is how long a writer reads before it decides, once it has met another process or assumed wrongly.
const waryFor = time.Second

// assumedRound runs a round in one trip to the database, if its commands need no stored record but the bodies that the
// writer has kept. It decides on the cached board, and the commit checks that this was right. Unless it reports done,
// the board is as it was, but for wr.reverted, and the jobs have to be run as usual.
func (wr *writer) assumedRound(ctx context.Context, w *work) (done bool, err error) {
	start, now := time.Now(), wr.store.Now()
	if wr.board == nil || start.Before(wr.waryUntil) || !wr.reverted.Empty() || slices.ContainsFunc(w.jobs, (*job).needsReading) {
		return false, nil
	}
	wants := w.wants(wr.board, w.jobs)
	checkpoint, revertible := wr.board.Checkpoint(now)
	open, unknown, simple := wr.board.Split(wants.Needs)
	records, kept := wr.bodies.recordsOf(open)
	if !revertible || !simple || !kept || wants.Slow {
		return false, nil
	}
	r, err := wr.store.Assume(ctx, wr.workspace, wr.version, now, wants.Keys)
	if err != nil {
		return false, nil //nolint:nilerr // the usual way tries again
	}
	defer r.End(ctx)
	wr.board.Lend(records)
	changes, receipts, err := wr.decide(r, w)
	if err != nil {
		return true, err
	}
	// An unknown ticket may be stored as closed, which only adding it would show.
	if addsAll(changes, unknown) {
		if changes.Empty() && len(receipts) == 0 {
			err = r.Verify(ctx)
		} else if err = wr.commit(ctx, r, changes, receipts, start); err != nil && !errors.Is(err, errNotCommitted) {
			wr.board = nil
			return true, err
		}
		if err == nil {
			return true, nil
		}
		wr.waryUntil = time.Now().Add(waryFor)
	}
	wr.board.Revert(checkpoint, changes)
	wr.reverted = changes
	return false, nil
}

// addsAll reports whether the changes add each of the tickets.
func addsAll(changes scheduler.Changes, tickets []string) bool {
	added := make(map[string]bool, len(tickets))
	for i := range changes.Items {
		if record := &changes.Items[i]; record.New && record.Stage == "" {
			added[record.Ticket] = true
		}
	}
	return !slices.ContainsFunc(tickets, func(id string) bool { return !added[id] })
}

// needsReading reports whether the job is a read, or has a command that could not be reverted or is not worth it.
func (j *job) needsReading() bool {
	return j.view != nil || slices.ContainsFunc(j.requests, func(r Request) bool {
		switch r.Command.(type) {
		case engine.Apply, scheduler.Sync, scheduler.Guarded, scheduler.Tick:
			return true
		}
		return false
	})
}
