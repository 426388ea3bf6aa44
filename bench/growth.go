package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// backlog grows one workspace with the relay paused, and times it at 10,000, 90,000 and 900,000.
func backlog(b *bench) {
	site, team := b.paused(), newTeam(b.size(1000))
	frees, arrivals := b.size(1000), b.size(200)
	// Arrivals go to people who have room for all three measurements, past the backlog that fills the others.
	for range 3 * arrivals / capacity {
		team.hire(spare)
	}
	c := b.staff(site.workspace, team)
	arrive := func() time.Duration {
		return b.arrivals(c, arrivals, func() ticket { return team.nextOf(spare) }).p50()
	}
	measure := func(i int) (time.Duration, time.Duration) {
		c.awaitFollowers()
		b.checkpoint(site)
		return b.frees(c, i*frees, frees).p50(), arrive()
	}
	reload := func() (load time.Duration, open int, heap, resident float64) {
		c.awaitFollowers()
		c = b.restart(site)
		load = timed(func() { open = c.stats().Open })
		resident = c.metric("process_resident_memory_bytes")
		b.dial(workspace{url: site.profiler}).get("/debug/pprof/heap?gc=1")
		return load, open, c.metric("go_memstats_heap_inuse_bytes"), resident
	}
	small, middle, large := b.size(10_000), b.size(90_000), b.size(900_000)

	team.seed(c, team.slots()+small)
	reload() // as before the large one is measured, since a process that has just started has no ticket's body at hand
	freeSmall, arriveSmall := measure(0)
	team.seed(c, middle-c.stats().Open)
	loadMiddle, openMiddle, heapMiddle, residentMiddle := reload()
	team.seed(c, large-openMiddle)
	arriveIndexing := arrive()
	loadLarge, openLarge, heapLarge, residentLarge := reload()
	freeLarge, arriveLarge := measure(1)
	team.audit(c, inOrder)

	change := fmt.Sprintf("Backlog %s to %s, relay paused", count(small), count(large))
	b.slowdown(change, "`free`, p50", freeSmall, freeLarge, 1.5)
	b.slowdown(change, "`arrive`, p50", arriveSmall, arriveLarge, 1.5)
	b.slowdown("The same, while those tickets are being indexed", "`arrive`, p50", arriveSmall, arriveIndexing, 2)
	change = fmt.Sprintf("Open items %s to %s", count(openMiddle), count(openLarge))
	memory := func(measure string, before, after, allowed float64) {
		each := (after - before) / float64(openLarge-openMiddle)
		b.row(growth, change, measure, fmt.Sprintf("%.0f MB", before/1e6), fmt.Sprintf("%.0f MB", after/1e6),
			fmt.Sprintf("%.0f bytes an item", each), verdict(count(int(allowed))+" bytes", each <= allowed))
	}
	memory("Heap in use, after a collection", heapMiddle, heapLarge, 650)
	memory("Resident memory, just after loading", residentMiddle, residentLarge, 1000)
	b.slowdown(change, "Loading the board", loadMiddle, loadLarge, 11)
}

// checkpoint has PostgreSQL write out what seeding left, so that it does not do so while we time.
func (b *bench) checkpoint(s *site) { must(s.db.Exec(b.ctx, `CHECKPOINT`)) }

func people(b *bench) {
	few, many := b.size(1000), b.size(15_000)
	with := func(people int) time.Duration {
		defer b.cleanUp()
		site, team := b.dev(), newSkilledTeam(people)
		c := b.staff(site.workspace, team)
		p50 := b.arrivals(c, b.size(200), team.next).p50()
		team.audit(c, inOrder)
		return p50
	}
	change := fmt.Sprintf("People %s to %s, in one group, with skills and rosters", count(few), count(many))
	b.slowdown(change, "`arrive`, p50", with(few), with(many), 2)
}

// wakes counts the workflows that one freed slot queues for the relay.
func wakes(b *bench) {
	site, team, waiting := b.paused(), newTeam(b.size(1000)), b.size(100_000)
	c := b.staff(site.workspace, team)
	team.seed(c, team.slots()+waiting)
	// A ticket whose workflow was never started needs no waking when it closes.
	b.dropWakes(site)
	check(c.resolve(nth(0)))
	woken, _ := b.queued(site)
	team.audit(c, inOrder)
	b.row(growth, "A freed slot with "+count(waiting)+" waiting", "Workflows woken", "", "", count(woken), verdict("2", woken == 2))
}

// processes runs surge on one process and on two in turns, so that the machine's noise falls on each alike.
func processes(b *bench) {
	const turns = 4
	with := func(second bool) float64 {
		defer b.cleanUp()
		site, team := b.dev(), newTeam(b.size(1000))
		c := b.staff(site.workspace, team)
		doors := []workspace{site.workspace}
		if second {
			doors = append(doors, b.beside(site))
		}
		rate := b.surge(b.span(8*time.Second), team, doors...)
		team.audit(c, anyOrder)
		return rate
	}
	var one, two float64
	for range turns {
		one += with(false) / turns
		two += with(true) / turns
	}
	b.row(growth, "A second process on the same workspace", "`surge`", perSecond(one), perSecond(two), percent(two/one), verdict("70%", two/one >= 0.7))
}

// idle measures the CPU time of allot serve, which leaves out Temporal's own. The relay's queue is
// emptied and not waited for, so the sweep finds workflows to start, and their cost counts against us.
func idle(b *bench) {
	const cpu = "process_cpu_seconds_total"
	site, team, waiting := b.apart(), newTeam(b.size(1000)), b.size(100_000)
	c := b.staff(site.workspace, team)
	team.seed(c, team.slots()+waiting)
	b.dropWakes(site)
	team.audit(c, inOrder)
	c.awaitFollowers()
	b.sleep(b.span(5 * time.Second)) // for the workflows that the relay had begun
	period, before := b.span(10*time.Second), c.metric(cpu)
	b.sleep(period)
	cores := (c.metric(cpu) - before) / period.Seconds()
	b.row(growth, "Nothing happening, "+count(waiting)+" waiting", "Share of a core, without Temporal's", "", "",
		fmt.Sprintf("%.1f%%", 100*cores), verdict("2%", cores < 0.02))
}

func (c *conn) metric(name string) float64 {
	lines := strings.Split(string(c.get("/metrics")), "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, name+" ") })
	if i < 0 {
		failf("/metrics has no %s", name)
	}
	return must(strconv.ParseFloat(lines[i][len(name)+1:], 64))
}
