package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.temporal.io/api/serviceerror"
	"golang.org/x/sync/errgroup"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// relayFigures holds the relay's lag, its time to drain, and the share of tickets that got a workflow.
type relayFigures [3]string

// relay measures how far the workflows are behind a workload that has just ended. If a backlog
// outlasts a short wait, the time to drain is estimated, and the share is the one reached by then.
func (b *bench) relay(s *site, t *team) relayFigures {
	queued, lag := b.queued(s)
	began, left, patience := time.Now(), queued, b.span(6*time.Second)
	for ; left > 0 && time.Since(began) < patience; left, _ = b.queued(s) {
		b.sleep(100 * time.Millisecond)
	}
	waited := time.Since(began)
	figures := relayFigures{fmt.Sprintf("%s (%s queued)", took(lag), count(queued)), took(waited), percent(b.workflowShare(s, t))}
	if left > 0 {
		figures[1], figures[2] = "over "+took(waited), figures[2]+" by then"
	}
	if left > 0 && left < queued {
		rate := float64(queued-left) / waited.Seconds()
		figures[1] = fmt.Sprintf("about %.0f s, at the %s of its first %s", float64(queued)/rate, perSecond(rate), took(waited))
	}
	return figures
}

// queued returns how many items wait for the relay, and how long the oldest has.
func (b *bench) queued(s *site) (n int, lag time.Duration) {
	check(s.db.QueryRow(b.ctx, `SELECT count(*), coalesce(now() - min(queued_at), '0') FROM wakes WHERE ticket <> ''`).Scan(&n, &lag))
	return n, lag
}

// dropWakes empties the relay's queue, as if it had drained.
func (b *bench) dropWakes(s *site) { must(s.db.Exec(b.ctx, `TRUNCATE wakes`)) }

// workflowShare asks Temporal about 200 tickets, spread evenly over those that were made.
func (b *bench) workflowShare(s *site, t *team) float64 {
	const asked = 200
	var found atomic.Int64
	var calls errgroup.Group
	calls.SetLimit(clients)
	temporal := b.temporal(s)
	for i := range int64(asked) {
		pool := i % pools
		id := fmt.Sprintf("t%d-%d", pool, t.made[pool].Load()*i/asked)
		calls.Go(func() error {
			_, err := temporal.DescribeWorkflowExecution(b.ctx, protocol.WorkflowID("", engine.Ref{Ticket: id}), "")
			if _, none := errors.AsType[*serviceerror.NotFound](err); none {
				return nil
			}
			found.Add(1)
			return err
		})
	}
	check(calls.Wait())
	return float64(found.Load()) / asked
}

// relayWatch tells clients when the relay has dealt with their ticket. They share one poll, which
// costs far less than each asking Temporal.
type relayWatch struct {
	db     *pgxpool.Pool
	mu     sync.Mutex
	read   time.Time
	queued []string
}

func (w *relayWatch) await(ctx context.Context, ticket string) error {
	for {
		queued, err := w.readAfter(ctx, time.Now())
		if err != nil || !slices.Contains(queued, ticket) {
			return err
		}
	}
}

func (w *relayWatch) readAfter(ctx context.Context, since time.Time) (_ []string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.read.Before(since) {
		time.Sleep(20 * time.Millisecond)
		w.read = time.Now()
		rows, _ := w.db.Query(ctx, `SELECT ticket FROM wakes`)
		w.queued, err = pgx.CollectRows(rows, pgx.RowTo[string])
	}
	return w.queued, err
}
