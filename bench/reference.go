package main

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const (
	referenceQueue = "reference"
	resolveSignal  = "resolve"
)

// reference holds the two designs that Allot's workflows are measured against, and their
// activities. They run on Allot's own Temporal and PostgreSQL, with their worker in this process.
type reference struct {
	db       *pgxpool.Pool
	assigned *assignments
}

// Textbook is the obvious design: ordinary activities to record, assign and log, a signal, and
// an activity to close.
func (r *reference) Textbook(ctx workflow.Context, ticket string) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute})
	for _, step := range []any{r.Record, r.Assign, r.Log} {
		if err := workflow.ExecuteActivity(ctx, step, ticket).Get(ctx, nil); err != nil {
			return err
		}
	}
	workflow.GetSignalChannel(ctx, resolveSignal).Receive(ctx, nil)
	return workflow.ExecuteActivity(ctx, r.Close, ticket).Get(ctx, nil)
}

// Floor is the least that Temporal can do for a ticket's life: one signal between two empty local
// activities.
func (r *reference) Floor(ctx workflow.Context, ticket string) error {
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: time.Minute})
	if err := workflow.ExecuteLocalActivity(ctx, r.Announce, ticket).Get(ctx, nil); err != nil {
		return err
	}
	workflow.GetSignalChannel(ctx, resolveSignal).Receive(ctx, nil)
	return workflow.ExecuteLocalActivity(ctx, r.Nothing).Get(ctx, nil)
}

const textbookSchema = `
CREATE SCHEMA textbook;
CREATE TABLE textbook.people AS SELECT generate_series(1, 1000) AS id, 0 AS load;
CREATE UNIQUE INDEX ON textbook.people (id);
CREATE INDEX ON textbook.people (load);
CREATE TABLE textbook.tickets (id text PRIMARY KEY, assignee int, open bool DEFAULT true);
CREATE TABLE textbook.log (ticket text, at timestamptz DEFAULT now())`

func (r *reference) Record(ctx context.Context, ticket string) error {
	return r.exec(ctx, `INSERT INTO textbook.tickets (id) VALUES ($1) ON CONFLICT DO NOTHING`, ticket)
}

func (r *reference) Assign(ctx context.Context, ticket string) error {
	err := r.exec(ctx, `
		WITH pick AS (
			UPDATE textbook.people SET load = load + 1
			WHERE id = (SELECT id FROM textbook.people WHERE load < 5 ORDER BY load LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING id)
		UPDATE textbook.tickets SET assignee = (SELECT id FROM pick) WHERE id = $1`, ticket)
	if err != nil {
		return err
	}
	return r.Announce(ctx, ticket)
}

func (r *reference) Log(ctx context.Context, ticket string) error {
	return r.exec(ctx, `INSERT INTO textbook.log (ticket) VALUES ($1)`, ticket)
}

func (r *reference) Close(ctx context.Context, ticket string) error {
	return r.exec(ctx, `
		WITH closed AS (UPDATE textbook.tickets SET open = false WHERE id = $1 RETURNING assignee)
		UPDATE textbook.people SET load = load - 1 WHERE id = (SELECT assignee FROM closed)`, ticket)
}

func (r *reference) Announce(_ context.Context, ticket string) error {
	r.assigned.announce(ticket)
	return nil
}

func (r *reference) Nothing(context.Context) error { return nil }

func (r *reference) exec(ctx context.Context, sql, ticket string) error {
	_, err := r.db.Exec(ctx, sql, ticket)
	return err
}

// references starts their worker, and returns a way into each design: through the worker's own
// client, which starts eagerly, and through another.
func (b *bench) references(s *site) func(name string, eager bool) design {
	must(s.db.Exec(b.ctx, textbookSchema))
	r := &reference{db: s.db, assigned: new(assignments)}
	clients := map[bool]client.Client{true: b.temporal(s), false: b.temporal(s)}
	w := worker.New(clients[true], referenceQueue, worker.Options{})
	w.RegisterWorkflow(r.Textbook)
	w.RegisterWorkflow(r.Floor)
	for _, activity := range []any{r.Record, r.Assign, r.Log, r.Close} {
		w.RegisterActivity(activity)
	}
	check(w.Start())
	b.later(w.Stop)

	ids := newTeam(0)
	return func(name string, eager bool) design {
		return design{
			client: clients[eager], assigned: r.assigned, team: ids, signal: resolveSignal,
			start: func(ctx context.Context, t ticket) (client.WorkflowRun, error) {
				options := client.StartWorkflowOptions{ID: t.id, TaskQueue: referenceQueue, EnableEagerStart: eager}
				return clients[eager].ExecuteWorkflow(ctx, options, name, t.id)
			},
		}
	}
}
