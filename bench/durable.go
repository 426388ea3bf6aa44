package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// durable counts whole lifecycles: a ticket is assigned, has a running workflow and is resolved, and its
// workflow completes. Each of Allot's doors gets a new server, on which it takes turns with the floor.
func durable(b *bench) {
	period := b.span(10 * time.Second)
	lifecycle := func(d design) func(client int) error {
		return func(client int) error {
			run, err := d.open(b.ctx, d.team.nextOf(client%pools))
			if err != nil {
				return err
			}
			return d.close(b.ctx, run)
		}
	}
	textbook := b.ratesInTurn(period, lifecycle(b.references(b.dev())("Textbook", true)))[0]
	row := func(name string, ours, floor float64) {
		b.row(sustained, name, perSecond(ours), perSecond(textbook), perSecond(floor),
			fmt.Sprintf("%s (%s)", times(ours/textbook), atLeast(ours/textbook, 2.5)),
			fmt.Sprintf("%s (%s)", percent(ours/floor), verdict("95%", ours/floor >= 0.95)))
	}
	for _, eager := range []bool{true, false} {
		b.cleanUp()
		site := b.dev()
		d, c := b.allot(site, eager)
		name, reference := "`durable`, through Temporal, "+manner(eager), b.references(site)
		cycles := []func(int) error{lifecycle(d), lifecycle(reference("Floor", true))}
		if !eager {
			cycles = append(cycles, lifecycle(reference("Floor", false)))
		}
		rates := b.ratesInTurn(period, cycles...)
		if row(name, rates[0], rates[1]); !eager {
			row("The same, beside a floor that is not eager either", rates[0], rates[2])
		}
		d.team.audit(c, anyOrder)
	}
	b.cleanUp()
	site, team := b.dev(), newTeam(b.size(1000))
	c := b.staff(site.workspace, team)
	rates := b.ratesInTurn(period, b.lifecycleThroughHTTP(site, team), lifecycle(b.references(site)("Floor", true)))
	row("`durable`, through HTTP", rates[0], rates[1])
	team.audit(c, anyOrder)
}

func manner(eager bool) string {
	if eager {
		return "eager"
	}
	return "worker in another client"
}

// ratesInTurn gives each cycle a period, in turns, so that the machine's noise falls on all alike. It leaves out a
// first turn, in which a new Temporal server loads its shards and queues.
func (b *bench) ratesInTurn(period time.Duration, cycles ...func(client int) error) []float64 {
	const turns = 4
	rates := make([]float64, len(cycles))
	for turn := range 1 + turns {
		for i, cycle := range cycles {
			if rate := b.rate(period/turns, cycle); turn > 0 {
				rates[i] += rate / turns
			}
		}
	}
	return rates
}

func (b *bench) lifecycleThroughHTTP(site *site, team *team) func(client int) error {
	conns, temporal, relay := b.dialAll(site.workspace), b.temporal(site), &relayWatch{db: site.db}
	return func(client int) error {
		t := team.nextOf(client % pools)
		if err := conns[client].create(t); err != nil {
			return err
		}
		if err := relay.await(b.ctx, t.id); err != nil {
			return err
		}
		if err := conns[client].resolve(t.id); err != nil {
			return err
		}
		// This fails for a ticket that never had a workflow.
		return temporal.GetWorkflow(b.ctx, protocol.WorkflowID("", engine.Ref{Ticket: t.id}), "").Get(b.ctx, nil)
	}
}

// start times one client from a workflow's start to the committed assignee. The designs take turns on one server.
func start(b *bench) {
	for _, eager := range []bool{true, false} {
		b.cleanUp()
		site := b.dev()
		d, c := b.allot(site, eager)
		reference := b.references(site)
		designs := []design{d, reference("Floor", eager), reference("Textbook", true)}
		all := make([]samples, len(designs))
		for turn := range b.size(300) {
			// Allot and the floor swap places, since Temporal is still busy with the one before.
			for _, i := range [][]int{{0, 1, 2}, {1, 0, 2}}[turn%2] {
				t, began := designs[i].team.next(), time.Now()
				run := must(designs[i].open(b.ctx, t))
				all[i] = append(all[i], time.Since(began))
				check(designs[i].close(b.ctx, run))
			}
		}
		for _, timings := range all {
			slices.Sort(timings)
		}
		d.team.audit(c, inOrder)
		ours, floor, textbook, target := all[0].p50(), all[1].p50(), all[2].p50(), map[bool]float64{true: 3, false: 2}[eager]
		b.row(sustained, "`start`, p50, "+manner(eager), took(ours), took(textbook), took(floor),
			fmt.Sprintf("%s (%s)", times(ratio(textbook, ours)), atLeast(ratio(textbook, ours), target)),
			fmt.Sprintf("%s (%s)", percent(ratio(floor, ours)), verdict("85%", ratio(floor, ours) >= 0.85)))
	}
}
