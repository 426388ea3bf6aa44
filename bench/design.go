package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/sdk/client"
	sdkworker "go.temporal.io/sdk/worker"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/worker"
)

// design is a way to take a ticket through Temporal: Allot's, the textbook's or the floor's.
type design struct {
	client   client.Client
	team     *team
	assigned *assignments
	start    func(context.Context, ticket) (client.WorkflowRun, error)
	// signal and payload resolve a ticket.
	signal  string
	payload any
}

// open starts a ticket's workflow, and returns once its assignee is committed.
func (d design) open(ctx context.Context, t ticket) (client.WorkflowRun, error) {
	run, err := d.start(ctx, t)
	if err != nil {
		return nil, err
	}
	select {
	case <-d.assigned.of(t.id):
		return run, nil
	case <-time.After(time.Minute):
		return nil, fmt.Errorf("%s was not assigned within a minute", t.id)
	}
}

// close resolves a ticket, and returns once its workflow has completed.
func (d design) close(ctx context.Context, run client.WorkflowRun) error {
	if err := d.client.SignalWorkflow(ctx, run.GetID(), run.GetRunID(), d.signal, d.payload); err != nil {
		return err
	}
	return run.Get(ctx, nil)
}

// assignments tells clients when their tickets have been assigned.
type assignments struct{ tickets sync.Map }

func (a *assignments) of(ticket string) chan struct{} {
	news, _ := a.tickets.LoadOrStore(ticket, make(chan struct{}, 1))
	return news.(chan struct{})
}

func (a *assignments) announce(ticket string) {
	select {
	case a.of(ticket) <- struct{}{}:
	default: // An activity ran twice.
	}
}

// notifyOnAssignment makes PostgreSQL tell us the moment that an assignment commits, in any process.
// What the trigger costs counts against Allot.
const notifyOnAssignment = `
	CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS
		$$ BEGIN PERFORM pg_notify('assigned', NEW.ticket); RETURN NULL; END $$;
	CREATE TRIGGER announce AFTER INSERT ON events FOR EACH ROW WHEN (NEW.kind = 'assigned') EXECUTE FUNCTION announce();
	LISTEN assigned`

func (b *bench) listen(s *site) *assignments {
	db, assigned := must(pgx.Connect(b.ctx, s.DatabaseURL)), new(assignments)
	must(db.Exec(b.ctx, notifyOnAssignment))
	ctx, cancel := context.WithCancel(b.ctx)
	b.later(cancel)
	go func() {
		defer db.Close(b.ctx)
		for {
			notice, err := db.WaitForNotification(ctx)
			if err != nil {
				return
			}
			assigned.announce(notice.Payload)
		}
	}()
	return assigned
}

// allot returns Allot's design on an allot dev. An eager start needs a worker on the starting
// client, so for that one this process runs Allot's worker, as a pipeline's own program can.
func (b *bench) allot(site *site, eager bool) (design, *conn) {
	team := newTeam(b.size(1000))
	c, temporal := b.staff(site.workspace, team), b.temporal(site)
	if eager {
		b.hostWorker(site, temporal)
	}
	return design{
		client: temporal, team: team, assigned: b.listen(site),
		signal: protocol.StatusChanged, payload: json.RawMessage(resolved),
		start: func(ctx context.Context, t ticket) (client.WorkflowRun, error) {
			options := client.StartWorkflowOptions{
				ID: protocol.WorkflowID("", engine.Ref{Ticket: t.id}), TaskQueue: protocol.TaskQueue, EnableEagerStart: eager,
			}
			return temporal.ExecuteWorkflow(ctx, options, protocol.TicketWorkflow, json.RawMessage(fmt.Appendf(nil, `{"ticket":%s}`, t.body)))
		},
	}, c
}

func (b *bench) hostWorker(s *site, temporal client.Client) {
	w := must(worker.Open(b.ctx, temporal, worker.Config{DatabaseURL: s.DatabaseURL}))
	b.later(w.Close)
	own := sdkworker.New(temporal, protocol.TaskQueue, worker.Options())
	w.Register(own)
	check(own.Start())
	b.later(own.Stop)
}
