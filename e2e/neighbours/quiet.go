package neighbours

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	temporal "go.temporal.io/sdk/client"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

// ruleDelay is how long the rule for the deadline waits before it assigns.
const ruleDelay = time.Second

// Quiet is a workspace that now and then needs one of each thing that a worker does.
type Quiet struct {
	api       *client.Client
	starter   *starter.Client
	outside   *httptest.Server // its agent and its webhook's receiver
	delivered sync.Map         // the tickets that the receiver has heard of
	visits    int
}

// NewQuiet sets up the workspace whose admin the client is. Nothing that it has already is changed.
func NewQuiet(ctx context.Context, api *client.Client, temporal temporal.Client) (*Quiet, error) {
	me, err := api.Me(ctx)
	if err != nil {
		return nil, err
	}
	q := &Quiet{api: api, starter: starter.New(temporal, me.Workspace)}
	mux := http.NewServeMux()
	mux.HandleFunc("/agent", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"output": "done"}`) })
	mux.HandleFunc("/events", func(_ http.ResponseWriter, r *http.Request) {
		var event engine.Event
		if json.NewDecoder(r.Body).Decode(&event) == nil {
			q.delivered.Store(event.Ticket, true)
		}
	})
	q.outside = httptest.NewServer(mux)

	deadline, agent := ruleFor("deadline"), ruleFor("agent")
	deadline.After, agent.Agent = engine.Duration(ruleDelay), "helper"
	_, err = api.Apply(ctx, engine.Workspace{
		Groups:   []string{"deadline", "mail", "agent", "webhook"},
		Types:    []engine.Type{{ID: "task", Statuses: []string{"new"}, Stages: []string{"check"}}},
		People:   []engine.Person{{ID: "asha", Groups: engine.Set([]string{"deadline"}), Roles: engine.Set([]string{"checker"})}},
		Agents:   []engine.Agent{{ID: "helper", Kind: engine.AgentWebhook, URL: q.outside.URL + "/agent"}},
		Webhooks: []engine.Webhook{{ID: "tracker", URL: q.outside.URL + "/events", Kinds: []engine.EventKind{engine.EventDeleted}}},
		Rules:    []engine.Rule{deadline, agent, {ID: "check", Type: "task", Stage: "check", Role: "checker"}},
	}, client.ApplyOptions{})
	return q, err
}

func ruleFor(group string) engine.Rule {
	return engine.Rule{ID: group, Type: "task", Groups: []string{group}, Statuses: []string{"new"}}
}

// Close stops its agent and its receiver.
func (q *Quiet) Close() { q.outside.Close() }

// Waits is how long each kind of work took, from when it could have been done.
type Waits map[string]time.Duration

// Visit asks for a deadline, a mail, an agent call, a webhook and a pipeline's stage, one after
// another, and waits for each.
func (q *Quiet) Visit(ctx context.Context) (Waits, error) {
	q.visits++
	// Each visit mails someone new, since a person's eleventh mail in a minute waits for a digest.
	lead, mail := fmt.Sprint("lead-", q.visits), ruleFor("mail")
	mail.Notify = []string{lead}
	_, err := q.api.Apply(ctx, engine.Workspace{
		People: []engine.Person{{ID: lead, Email: engine.Set(lead + "@example.com")}}, Rules: []engine.Rule{mail},
	}, client.ApplyOptions{})
	if err != nil {
		return nil, err
	}
	waits := Waits{}
	for name, serve := range map[string]func(context.Context, engine.Ticket) error{
		"deadline": q.until(engine.EventAssigned), "mail": q.until(engine.EventNotified), "agent": q.until(engine.EventAnswered),
		"webhook": q.deliver, "pipeline": q.runStage,
	} {
		began := time.Now()
		ticket := engine.Ticket{ID: fmt.Sprint(name, "-", q.visits), Type: engine.Set("task")}
		if name != "pipeline" {
			ticket.Group = engine.Set(name)
		}
		if err := serve(ctx, ticket); err != nil {
			return nil, fmt.Errorf("the quiet workspace's %s: %w", name, err)
		}
		waits[name] = time.Since(began).Round(time.Millisecond)
	}
	waits["deadline"] -= ruleDelay
	return waits, nil
}

// until creates a ticket, waits for an event on it, and deletes it.
func (q *Quiet) until(kind engine.EventKind) func(context.Context, engine.Ticket) error {
	return func(ctx context.Context, ticket engine.Ticket) error {
		if _, err := q.api.Create(ctx, ticket); err != nil {
			return err
		}
		err := await(ctx, func() bool {
			timeline, _ := q.api.Timeline(ctx, ticket.ID) // a read, which fires no deadline by itself
			return slices.ContainsFunc(timeline, func(event engine.Event) bool { return event.Kind == kind })
		})
		if err != nil {
			return err
		}
		_, err = q.api.Do(ctx, engine.Delete{Ticket: ticket.ID})
		return err
	}
}

func (q *Quiet) deliver(ctx context.Context, ticket engine.Ticket) error {
	if err := q.until(engine.EventCreated)(ctx, ticket); err != nil {
		return err
	}
	return await(ctx, func() bool {
		_, delivered := q.delivered.Load(ticket.ID)
		return delivered
	})
}

// runStage starts a stage through Temporal, completes it over HTTP, and waits for its workflow's result.
func (q *Quiet) runStage(ctx context.Context, ticket engine.Ticket) error {
	start := protocol.Start{Ticket: ticket, Stage: "check"}
	run, err := q.starter.Start(ctx, start)
	if err == nil {
		_, err = q.starter.AwaitAssignment(ctx, start.Ref())
	}
	if err == nil {
		_, err = q.api.Send(ctx, engine.End{Ref: start.Ref()})
	}
	if err != nil {
		return err
	}
	return run.Get(ctx, nil)
}
