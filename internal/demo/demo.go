// Package demo plays a small help desk through the HTTP API, so that a newcomer can watch
// assignments happen.
package demo

import (
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

//go:embed team.yaml
var team string

// A ticket arrives on each tick, and the team can just keep up, so that queues form and clear.
const (
	tick         = 2 * time.Second
	handlingTime = 12 * time.Second
	mostOpen     = 20
	// ticksPerBreak is how often the only speaker of Hindi leaves or comes back.
	ticksPerBreak = 10
)

var (
	// Triage finds each ticket's group from its title.
	titles = []string{
		"Cannot sign in", "Charged twice", "Export is empty", "App closes on start", "Refund has not arrived",
		"Change my mail address", "Invoice has the wrong name",
	}
	languages     = []string{"english", "english", "spanish", "english", "hindi"}
	reportedKinds = []engine.EventKind{
		engine.EventAssigned, engine.EventWaiting, engine.EventClosed, engine.EventPerson, engine.EventNotified,
		engine.EventSLAWarning, engine.EventSLABreached,
	}
)

type player struct {
	client *client.Client
	report func(engine.Event)
	number int64 // of the next ticket
	seen   int64 // the last event reported
}

// Run adds the example team, and then creates and solves tickets until ctx ends, passing each decision to report.
func Run(ctx context.Context, c *client.Client, log *zap.Logger, report func(engine.Event)) error {
	p := &player{client: c, report: report}
	if err := p.setUp(ctx); err != nil {
		return fmt.Errorf("add the example team: %w", err)
	}
	for n := 0; ; n++ {
		// Whoever is trying Allot out may change anything meanwhile, and that must not stop it.
		if err := p.play(ctx, n); err != nil && ctx.Err() == nil {
			log.Warn("the demo skipped a step", zap.Error(err))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(tick):
		}
	}
}

func (p *player) setUp(ctx context.Context) error {
	var file engine.Workspace
	if err := yamlfile.Unmarshal("team.yaml", team, &file); err != nil {
		return err
	}
	if _, err := p.client.Apply(ctx, file, client.ApplyOptions{}); err != nil {
		return err
	}
	stats, err := p.client.Stats(ctx)
	// Every ticket has made an event, so no earlier run has used a number this high.
	p.seen, p.number = stats.Seq, 100+stats.Seq
	return err
}

func (p *player) play(ctx context.Context, n int) error {
	open, err := p.client.Tickets(ctx, client.TicketFilter{State: "open", Type: "enquiry", Prefix: "demo-"})
	if err != nil {
		return err
	}
	for _, ticket := range open.Tickets {
		if ticket.Held() && time.Since(ticket.HeldSince) > handlingTime {
			if _, err := p.client.Update(ctx, engine.Ticket{ID: ticket.ID, Status: engine.Set("solved")}); err != nil {
				return err
			}
		}
	}
	arrivals := 1
	if n == 0 {
		arrivals = 6
	}
	for range min(arrivals, mostOpen-len(open.Tickets)) {
		if _, err := p.client.Create(ctx, p.nextTicket()); err != nil {
			return err
		}
	}
	if n%ticksPerBreak == 0 {
		presence := []engine.Presence{"online", "online", "away"}[n/ticksPerBreak%3]
		if _, err := p.client.Do(ctx, engine.UpdatePerson{Person: engine.Person{ID: "priya", Presence: engine.Set(presence)}}); err != nil {
			return err
		}
	}
	return p.reportEvents(ctx)
}

func (p *player) nextTicket() engine.Ticket {
	n := int(p.number)
	p.number++
	return engine.Ticket{
		ID: fmt.Sprintf("demo-%d", n), Type: engine.Set("enquiry"),
		Title:    engine.Set(titles[n%len(titles)]),
		Priority: engine.Set(engine.Priorities[rand.IntN(len(engine.Priorities))]),
		Fields:   engine.Set(engine.Fields{"language": languages[n%len(languages)]}),
	}
}

func (p *player) reportEvents(ctx context.Context) error {
	for event, err := range p.client.AllEvents(ctx, client.EventFilter{After: p.seen}) {
		if err != nil {
			return err
		}
		p.seen = event.Seq
		if slices.Contains(reportedKinds, event.Kind) || event.How == engine.HowTriage {
			p.report(event)
		}
	}
	return nil
}
