package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/simulate"
)

// simulation times allot simulate, as a whole process, on a million tickets that keep 1,000 people
// 95% busy. Each is created, assigned and resolved, where burst only creates and assigns.
func simulation(b *bench) {
	if b.burstRate == 0 {
		b.burst()
		b.cleanUp()
	}
	const handling = 30 * time.Minute
	team, tickets := newTeam(b.size(1000)), b.size(1_000_000)
	perHour := 0.95 * float64(team.slots()) / handling.Hours()
	rates := simulate.Rates{Duration: engine.Duration(time.Duration(float64(tickets) / perHour * float64(time.Hour)).Round(time.Second))}
	for pool := range pools {
		rates.Arrivals = append(rates.Arrivals, simulate.Stream{
			Ticket:  engine.Ticket{Type: engine.Set("request"), Group: engine.Set(poolName(pool))},
			PerHour: perHour / pools, Work: simulate.Work{Handling: engine.Duration(handling)},
		})
	}
	save := func(value any) string {
		path := filepath.Join(b.folder(), "input.json")
		check(os.WriteFile(path, must(json.Marshal(value)), 0o600))
		return path
	}
	cmd := exec.CommandContext(b.ctx, must(harness.Binary()), "simulate", "--json", "--today", save(team.file), "--traffic", save(rates))
	cmd.Env, cmd.Stderr = harness.Environment(), os.Stderr // for its progress bar
	var out []byte
	elapsed := timed(func() { out = must(cmd.Output()) })

	got := decode[simulate.Report](out).Today
	if got.Tickets < tickets*9/10 || got.Assigned+got.Waiting != got.Tickets {
		failf("of about %d tickets, the simulation saw %d, assigned %d and left %d waiting", tickets, got.Tickets, got.Assigned, got.Waiting)
	}
	rate := float64(got.Tickets) / elapsed.Seconds()
	b.row(growth, fmt.Sprintf("From the live `burst` to a simulation of %s tickets and %s people", count(got.Tickets), count(len(team.file.People))),
		"Tickets", perSecond(b.burstRate), perSecond(rate), times(rate/b.burstRate), "at least "+atLeast(rate/b.burstRate, 5))
}
