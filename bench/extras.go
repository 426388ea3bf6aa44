package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/allot/allot/engine"
)

// extras times what has no target, at a small size and a large one, with the relay paused.
// Whatever can be repeated is a median.
func extras(b *bench) {
	site := b.paused()
	shiftSizes := sizes{b.size(100), b.size(5000), "people"}
	shiftSmall, shiftLarge := b.planShift(site, shiftSizes.small), b.planShift(site, shiftSizes.large)

	b.compare(site, sizes{b.size(1000), b.size(15_000), "people"}, b.withPeople)
	b.compare(site, sizes{pools, min(b.size(engine.MaxRules), engine.MaxRules), "rules"}, b.withRules)
	b.compare(site, sizes{b.size(1000), b.size(100_000), "waiting"}, b.withBacklog)
	b.row(timings, "A shift begins, and everyone gets 5 tickets", shiftSizes.String(), took(shiftSmall()), took(shiftLarge()))

	b.cleanUp()
	first := timed(func() { site = b.dev() })
	check(site.Stop())
	again := timed(func() { check(site.Restart(b.ctx)) })
	b.row(timings, "`allot dev` starts", "on a kept folder and on a new one", took(again), took(first))
}

type sizes struct {
	small, large int
	unit         string
}

func (s sizes) String() string {
	return fmt.Sprintf("%s and %s %s", count(s.small), count(s.large), s.unit)
}

type timing struct {
	work string
	took time.Duration
}

func (b *bench) compare(s *site, of sizes, measure func(*site, int) []timing) {
	small, large := measure(s, of.small), measure(s, of.large)
	for i := range small {
		b.row(timings, small[i].work, of.String(), took(small[i].took), took(large[i].took))
	}
}

func (b *bench) reads(c *conn, path string) time.Duration {
	return b.sample(15, 0, func(int) { c.get(path) }).p50()
}

func (b *bench) withPeople(s *site, people int) []timing {
	team, n := newSkilledTeam(people), b.size(200)
	rule := &team.file.Rules[0]
	rule.Stage, rule.Statuses = "dub", nil
	var c *conn
	w := b.newWorkspace(s)
	apply := timed(func() { c = b.staff(w, team) })
	team.seed(c, n)
	activate := b.sample(n, 0, func(i int) { c.post("/v1/tickets/"+nth(i)+"/stages/dub/activate", struct{}{}) })
	team.audit(c, inOrder)
	return []timing{
		{"Apply a workspace file", apply},
		{"Activate and assign a stage, with skills and rosters", activate.p50()},
		{"Explain", b.reads(c, "/v1/tickets/"+nth(0)+"/explain?stage=dub")},
		{"List 100 people", b.reads(c, "/v1/people")},
	}
}

// withRules puts the rule that assigns behind others, each for a group of its own.
func (b *bench) withRules(s *site, rules int) []timing {
	team := newTeam(b.size(1000))
	last := team.file.Rules[0]
	team.file.Rules = nil
	for i := range rules - 1 {
		rule := last
		rule.ID = fmt.Sprintf("other-%d", i)
		rule.Groups = []string{rule.ID}
		team.file.Groups, team.file.Rules = append(team.file.Groups, rule.ID), append(team.file.Rules, rule)
	}
	team.file.Rules = append(team.file.Rules, last)
	c := b.staff(b.newWorkspace(s), team)
	arrive := b.arrivals(c, b.size(100), team.next)
	team.seed(c, team.slots())
	free := b.frees(c, 0, b.size(100))
	team.audit(c, inOrder)
	return []timing{{"`arrive`", arrive.p50()}, {"`free`", free.p50()}}
}

func (b *bench) withBacklog(s *site, waiting int) []timing {
	team, w := newTeam(b.size(1000)), b.newWorkspace(s)
	c := b.staff(w, team)
	team.seed(c, team.slots()+waiting)
	team.audit(c, inOrder)
	last := "/v1/tickets/" + nth(team.slots()+waiting-1)
	all := []timing{
		{"Explain the last in the queue", b.reads(c, last+"/explain")},
		{"Read a timeline", b.reads(c, last+"/timeline")},
		{"Sum up the queues", b.reads(c, "/v1/queues")},
	}
	save := func(work string, change func(*engine.Rule)) {
		change(&team.file.Rules[0])
		all = append(all, timing{work, timed(func() { c.post("/v1/apply", engine.Workspace{Rules: team.file.Rules}) })})
	}
	save("Save a rule with a lower cap", func(r *engine.Rule) { r.MaxActive = new(capacity - 1) })
	save("Save a rule with a new order", func(r *engine.Rule) { r.Order = []engine.Order{{By: "amount"}} })
	check(s.Stop())
	boot := timed(func() {
		check(s.Restart(b.ctx))
		b.dial(w).stats()
	})
	return append(all, timing{"`allot serve` starts and loads the workspace", boot})
}

// planShift gives people a shift that begins at the next full minute, and work that waits for it.
// What it returns waits for that minute, and times the first command after it, which hands the work out.
func (b *bench) planShift(s *site, people int) func() time.Duration {
	team, w := newTeam(people), b.newWorkspace(s)
	team.file.Rules[0].Roster = engine.RosterOnShift
	c := b.staff(w, team)
	team.seed(c, team.slots())
	begins := time.Now().Add(70 * time.Second).Truncate(time.Minute)
	for i := range team.file.People {
		team.file.People[i].Shifts = dailyShift(begins)
	}
	c.post("/v1/apply", team.file)
	return func() time.Duration {
		c := b.dial(w)
		c.stats() // Loading the board is no part of it.
		b.sleep(time.Until(begins))
		if len(c.events("assigned", 0)) > 0 {
			failf("the work was handed out before it could be timed")
		}
		defer team.audit(c, inOrder)
		return timed(func() { must(c.call(http.MethodPost, "/v1/people/p0-0/heartbeat", nil)) })
	}
}
