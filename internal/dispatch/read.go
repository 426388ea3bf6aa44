package dispatch

import (
	"context"
	"slices"
	"time"

	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

// A read makes its own trip to the database, so that the writer has only its view to run, and does that when no
// command waits. It joins a round only if the board has to catch up first, or its tickets have changed meanwhile.

const (
	// maxFetching bounds the reads of one workspace that have records in memory.
	maxFetching = 16
	// maxRecent is how many changed tickets a writer remembers.
	maxRecent = 4096
	// patience is how long readQueues makes way. Commands may change reasons faster than it can work them out.
	patience = time.Second
)

// fetched is what a read has found in the database.
type fetched struct {
	version store.Version
	records []scheduler.Record
	// before is the board's revision when it set out. The database can have an earlier one only if it was restored.
	before int64
}

func (wr *writer) read(ctx context.Context, j *job) error {
	if j.size() > 0 {
		select {
		case wr.fetching <- struct{}{}:
			defer func() { <-wr.fetching }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	before := wr.revision.Load()
	version, records, err := wr.store.Fetch(ctx, wr.workspace, j.needs)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil { // a round tries again, and says what is wrong
		return wr.submit(ctx, wr.queue, j)
	}
	j.fetched = fetched{version, records, before}
	return wr.submit(ctx, wr.reads, j)
}

func (wr *writer) readQueues(ctx context.Context, view func(*scheduler.Board) error) (err error) {
	for until, viewed := time.Now().Add(patience), false; !viewed && err == nil; {
		err = wr.read(ctx, &job{view: func(board *scheduler.Board) error {
			for !board.PrepareQueues() {
				if len(wr.queue)+len(wr.reads) > 0 && time.Now().Before(until) {
					return nil
				}
			}
			viewed = true
			return view(board)
		}})
	}
	return err
}

// serveReads runs the reads that wait, for up to a time. It runs at least one, so that commands cannot starve them.
func (wr *writer) serveReads(limit time.Duration) {
	for until := time.Now().Add(limit); len(wr.reads) > 0; {
		if wr.serveRead(<-wr.reads); time.Now().After(until) {
			return
		}
	}
}

func (wr *writer) serveRead(j *job) {
	if !wr.fits(j) {
		wr.serveRound(j)
	} else if j.claim() && !wr.rejectQuarantined(j) {
		wr.lend(j.fetched.records)
		wr.answer([]*job{j}, nil)
		wr.trim()
	}
}

// fits reports whether the board has all that was committed when a read fetched its records, and those still hold.
func (wr *writer) fits(j *job) bool {
	at := j.fetched.version
	if wr.board == nil || !wr.reverted.Empty() {
		return false
	}
	return at == wr.version || max(j.fetched.before, wr.recent.since) <= at.Revision && at.Revision < wr.version.Revision &&
		!slices.ContainsFunc(j.needs.TicketIDs(), func(id string) bool { return wr.recent.changedAt[id] > at.Revision })
}

// recent has, for each ticket that has changed since a revision, the latest revision that may have changed it.
type recent struct {
	since     int64
	changedAt map[string]int64
}

func (r *recent) note(revision int64, records []scheduler.Record) {
	if len(r.changedAt)+len(records) > maxRecent {
		clear(r.changedAt)
		r.since = revision
		return
	}
	for i := range records {
		r.changedAt[records[i].Ticket] = revision
	}
}
