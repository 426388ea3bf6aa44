package dispatch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/store"
)

// errNotCommitted marks a round that is known not to have committed, and so can be run again.
var errNotCommitted = errors.New("the round did not commit")

// round runs the jobs' commands and commits them. Without an error, the board is then the
// committed state, with the jobs' tickets whole on it.
func (wr *writer) round(ctx context.Context, w *work) error {
	if done, err := wr.assumedRound(ctx, w); done {
		return err
	}
	start := time.Now()
	r, missed, err := wr.begin(ctx, func() store.Wants { return w.wants(wr.board, w.jobs) }, func() store.Wants { return w.wants(wr.board, wr.gather(w)) })
	if err != nil {
		return err
	}
	defer r.End(ctx)
	w.missed = missed
	wr.lend(r.Items)

	changes, receipts, err := wr.decide(r, w)
	if err != nil || changes.Empty() && len(receipts) == 0 {
		return err
	}
	if err = wr.commit(ctx, r, changes, receipts, start); err != nil {
		wr.board = nil
	}
	return err
}

// commit stores the changes of a round that began at a time. After an error the board is ahead of what is stored.
func (wr *writer) commit(ctx context.Context, r *store.Round, changes scheduler.Changes, receipts []store.Receipt, start time.Time) error {
	version, err := r.Commit(ctx, changes, receipts)
	if err != nil {
		if err := checkCommitted(ctx, r, version, err); err != nil {
			return err
		}
	}
	wr.moveTo(version, changes.Items)
	wr.metrics.observe(changes, time.Since(start))
	wr.commits.send(wr.workspace.ID)
	return nil
}

// begin opens a round with the board caught up. It tries again after a failure, since a pooled
// connection may have died with a server that is back by now. If another process held the lock, more jobs have queued
// meanwhile, so it calls gather, which may be nil, to take them too.
func (wr *writer) begin(ctx context.Context, wants, gather func() store.Wants) (r *store.Round, missed int, err error) {
	begun := false
	defer func() {
		if r != nil && !begun { // a command has panicked when asked what it needs
			r.End(ctx)
		}
	}()
	for range 4 {
		if wr.board == nil {
			if err = wr.load(ctx); errors.Is(err, ErrInternal) {
				return nil, 0, err
			} else if err != nil {
				continue
			}
		}
		first := wants()
		first.Since = new(wr.version)
		if r, err = wr.store.Begin(ctx, wr.workspace, first); errors.Is(err, store.ErrUnreadable) {
			return nil, 0, wr.internal(zap.Error(err))
		} else if err != nil {
			continue
		}
		var more store.Wants
		if gather != nil && r.Locked && r.Version != wr.version {
			more = gather()
		}
		var caughtUp scheduler.Snapshot
		err = wr.guard(func() (err error) { caughtUp, err = wr.catchUp(ctx, r, more); return err })
		if err == nil && caughtUp.Config != nil { // the records that a workspace file needs depend on it
			r.Items = nil
			err = r.Read(ctx, wants())
		}
		if begun = err == nil; begun {
			return r, len(caughtUp.Items), nil
		}
		r.End(ctx)
		wr.board = nil
	}
	return nil, 0, err
}

// load leaves the board nil if it fails.
func (wr *writer) load(ctx context.Context) error {
	wr.metrics.loads.Inc()
	wr.reverted = scheduler.Changes{}
	start := time.Now()
	err := wr.guard(func() (err error) {
		wr.board, wr.version, err = wr.store.Load(ctx, wr.workspace)
		return err
	})
	wr.loadTime = time.Since(start)
	wr.bodies, wr.recent = bodyCache{}, recent{wr.version.Revision, map[string]int64{}}
	wr.moveTo(wr.version, nil)
	if errors.Is(err, store.ErrUnreadable) {
		return wr.internal(zap.Error(err))
	}
	return err
}

// catchUp returns what other processes have changed. If there is any such thing, it also reads more.
func (wr *writer) catchUp(ctx context.Context, r *store.Round, more store.Wants) (scheduler.Snapshot, error) {
	if r.Version != wr.version {
		wr.waryUntil = time.Now().Add(waryFor)
	} else if wr.reverted.Empty() {
		return scheduler.Snapshot{}, nil
	}
	missed, err := r.CatchUp(ctx, wr.reverted, more)
	if err != nil {
		return missed, err
	}
	wr.moveTo(r.Version, missed.Items)
	wr.reverted = scheduler.Changes{}
	return missed, wr.board.Restore(missed)
}

// decide runs each command that is not a repeat, and returns the changes and the receipts to store.
func (wr *writer) decide(r *store.Round, w *work) (_ scheduler.Changes, fresh []store.Receipt, err error) {
	known := make(map[string]store.Receipt, len(r.Receipts))
	for _, receipt := range r.Receipts {
		known[string(receipt.Key)] = receipt
	}
	for _, j := range w.jobs {
		for i, request := range j.requests {
			w.enter(j, request.Command, true)
			key, outcome := j.keys[i], Outcome{}
			if earlier, repeated := key.Find(known); repeated {
				outcome, err = repeat(earlier, key)
			} else if outcome.Result, outcome.Err = wr.board.Apply(request.Command, request.Sender, r.Now); outcome.Err == nil && key.Stored != nil {
				receipt := store.Receipt{Key: key.Stored, Fingerprint: key.Fingerprint}
				receipt.Result, err = store.Encode(&outcome.Result)
				known[string(receipt.Key)] = receipt
				fresh = append(fresh, receipt)
			}
			w.leave()
			if err != nil {
				wr.board = nil
				return scheduler.Changes{}, nil, fmt.Errorf("%w: %w", errNotCommitted, err)
			}
			j.outcomes[i] = outcome
		}
	}
	return wr.board.Flush(), fresh, nil
}

func repeat(earlier store.Receipt, now store.RequestKey) (Outcome, error) {
	if !now.Repeats(earlier) {
		return Outcome{Repeated: true, Err: engine.Errorf(engine.Invalid, "", "this idempotency key was used for a different request")}, nil
	}
	outcome := Outcome{Repeated: true}
	return outcome, store.Decode(earlier.Result, &outcome.Result)
}

// checkCommitted asks the database what became of a commit that reported a failure. Running its commands
// again without asking would give a second effect to those that carry no key.
func checkCommitted(ctx context.Context, r *store.Round, version store.Version, failure error) error {
	if errors.Is(failure, store.ErrAssumedWrongly) {
		return fmt.Errorf("%w: %w", errNotCommitted, failure)
	}
	for pause := 10 * time.Millisecond; pause < 4*time.Second; pause *= 2 {
		landed, err := r.Landed(ctx, version)
		switch {
		case err != nil:
			time.Sleep(pause)
		case landed:
			return nil
		default:
			return fmt.Errorf("%w: %w", errNotCommitted, failure)
		}
	}
	return engine.Errorf(engine.Unavailable, "",
		"the database went away during the commit, which may or may not have happened; try again with the same idempotency key")
}
