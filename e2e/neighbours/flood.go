// Package neighbours sets up two workspaces on one Allot: one that is flooded with work for agents,
// and a quiet one that must be served all the same. Tests, the fault run and the benchmark share it.
package neighbours

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"time"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// Flood is an agent on loopback, with a type of ticket that goes straight to it.
type Flood struct {
	// Answered counts the calls that the agent has answered, and Held those that it is keeping waiting.
	Answered, Held atomic.Int64

	id      string
	api     *client.Client
	server  *httptest.Server
	tickets []engine.Ticket
}

// Prompt adds an agent that answers at once to the client's workspace.
func Prompt(ctx context.Context, api *client.Client) (*Flood, error) {
	f := &Flood{id: "prompt", api: api}
	return f, f.start(ctx, func(w http.ResponseWriter, _ *http.Request) {
		f.Answered.Add(1)
		_, _ = io.WriteString(w, `{"output": "done"}`)
	})
}

// Silent adds an agent that takes each call and never answers.
func Silent(ctx context.Context, api *client.Client) (*Flood, error) {
	f := &Flood{id: "silent", api: api}
	return f, f.start(ctx, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a caller hanging up
		f.Held.Add(1)
		defer f.Held.Add(-1)
		<-r.Context().Done()
	})
}

func (f *Flood) start(ctx context.Context, agent http.HandlerFunc) error {
	f.server = httptest.NewServer(agent)
	_, err := f.api.Apply(ctx, engine.Workspace{
		Groups: []string{f.id},
		Types:  []engine.Type{{ID: f.id, Statuses: []string{"new", "done"}, Done: []string{"done"}}},
		Agents: []engine.Agent{{ID: f.id, Kind: engine.AgentWebhook, URL: f.server.URL}},
		Rules:  []engine.Rule{{ID: f.id, Type: f.id, Groups: []string{f.id}, Statuses: []string{"new"}, Agent: f.id}},
	}, client.ApplyOptions{})
	return err
}

// Send creates more tickets for the agent.
func (f *Flood) Send(ctx context.Context, count int) error {
	sent := len(f.tickets)
	for i := range count {
		f.tickets = append(f.tickets, engine.Ticket{ID: fmt.Sprint(f.id, "-", sent+i), Type: engine.Set(f.id), Group: engine.Set(f.id)})
	}
	return f.put(ctx, f.tickets[sent:])
}

// Resolve closes all of its tickets.
func (f *Flood) Resolve(ctx context.Context) error {
	for i := range f.tickets {
		f.tickets[i].Status = engine.Set("done")
	}
	return f.put(ctx, f.tickets)
}

func (f *Flood) put(ctx context.Context, tickets []engine.Ticket) error {
	for batch := range slices.Chunk(tickets, engine.MaxBatch) {
		if _, err := f.api.Do(ctx, engine.Put{Tickets: batch}); err != nil {
			return err
		}
	}
	return nil
}

// AwaitCalls returns once the agent has had that many calls.
func (f *Flood) AwaitCalls(ctx context.Context, count int64) error {
	return await(ctx, func() bool { return f.Answered.Load()+f.Held.Load() >= count })
}

// AwaitHangUps returns once the agent is keeping no call waiting.
func (f *Flood) AwaitHangUps(ctx context.Context) error {
	return await(ctx, func() bool { return f.Held.Load() == 0 })
}

// Close stops the agent.
func (f *Flood) Close() {
	_ = f.server.Config.Close() // ends the calls that Close would wait for
	f.server.Close()
}

func await(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
