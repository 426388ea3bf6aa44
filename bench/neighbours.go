package main

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/neighbours"
)

// quietNeighbour times a quiet workspace's deadline, mail, agent call, webhook and pipeline while
// another floods the worker. Each figure is the longest of those waits over many visits.
func quietNeighbour(b *bench) {
	const allowed = 2 * time.Second
	site := b.dev()
	quiet := must(neighbours.NewQuiet(b.ctx, client.New(site.URL, b.newWorkspace(site).key), b.temporal(site)))
	b.later(quiet.Close)
	longest := func(span time.Duration) (worst time.Duration) {
		for began := time.Now(); time.Since(began) < b.span(span); {
			worst = max(worst, slices.Max(slices.Collect(maps.Values(must(quiet.Visit(b.ctx))))))
		}
		return worst
	}
	alone := longest(3 * time.Second)
	row := func(change string, flooded time.Duration, result string) {
		b.row(growth, change, "A quiet workspace's longest wait", took(alone), took(flooded), result, verdict("2 s", flooded <= allowed))
	}

	silent, calls := must(neighbours.Silent(b.ctx, site.Client())), b.size(2000)
	b.later(silent.Close)
	check(silent.Send(b.ctx, calls))
	worst := longest(30 * time.Second)
	row(count(calls)+" calls to an agent that never answers", worst, fmt.Sprintf("%d in flight", silent.Held.Load()))
	check(silent.Resolve(b.ctx))
	for pending := 1; pending > 0; pending, _ = b.queued(site) {
		b.sleep(100 * time.Millisecond)
	}

	prompt, tickets := must(neighbours.Prompt(b.ctx, site.Client())), b.size(20_000)
	b.later(prompt.Close)
	check(prompt.Send(b.ctx, tickets))
	lasted := timed(func() { worst = longest(60 * time.Second) })
	row(count(tickets)+" tickets for an agent that answers at once", worst, perSecond(float64(prompt.Answered.Load())/lasted.Seconds())+" answered")
}
