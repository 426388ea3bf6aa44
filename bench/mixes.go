package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// mixes draws random sets of options. For each it makes one thing ten times as large, and times every command and
// read at both sizes. It prints the worst ratios of the medians, and then the slow tails that a median hides.
func mixes(b *bench) {
	const draws, allowed = 48, 2
	const leastTail = 5 * time.Millisecond // a pause of the machine or the collector can explain less
	type finding struct {
		options, change, chore string
		small, large           time.Duration
	}
	var all, tails []finding
	for draw := range uint64(draws) {
		seed := b.seed + draw
		random, small := rand.New(rand.NewPCG(seed, 1)), shape{people: max(b.size(400), 40), waiting: b.size(2000), rules: 20, closed: b.size(2000)}
		var options []option
		var names []string
		for _, i := range random.Perm(len(everyOption))[:3+random.IntN(8)] {
			options, names = append(options, everyOption[i]), append(names, everyOption[i].name)
		}
		large := small
		grown := []*int{&large.waiting, &large.people, &large.rules, &large.closed}[seed%4]
		*grown *= 10
		change := fmt.Sprintf("%s to %s %s", count(*grown/10), count(*grown), []string{"waiting", "people", "rules", "closed"}[seed%4])

		site := b.paused()
		few, many := b.addWorker(site, b.office(site, seed, small, options...)), b.addWorker(site, b.office(site, seed, large, options...))
		few.addSideTeam().awaitFollowers()
		many.addSideTeam().awaitFollowers()
		for _, chore := range slices.Concat(dailyChores, setupChores, workerChores) {
			found := finding{options: fmt.Sprintf("%d: %s", seed, strings.Join(names, ", ")), change: change, chore: chore.name}
			inFew, inMany := b.race(few, many, 15, chore)
			found.small, found.large = inFew.p50(), inMany.p50()
			all = append(all, found)
			if inMany.p90() > max(allowed*inFew.p90(), allowed*found.large, leastTail) {
				tails = append(tails, finding{found.options, change, chore.name + ", p90", inFew.p90(), inMany.p90()})
			}
		}
		b.cleanUp()
	}
	slices.SortFunc(all, func(x, y finding) int { return cmp.Compare(ratio(y.large, y.small), ratio(x.large, x.small)) })
	missed := slices.IndexFunc(all, func(f finding) bool { return ratio(f.large, f.small) <= allowed })
	for _, found := range slices.Concat(all[:missed+10], tails) {
		grew := ratio(found.large, found.small)
		b.row(mixed, found.options, found.change, found.chore, took(found.small), took(found.large), times(grew), verdict("2x", grew <= allowed))
	}
	within := len(all) - missed
	b.row(mixed, fmt.Sprintf("All %d mixes", draws), "", fmt.Sprintf("%d timings", len(all)), "", "", fmt.Sprintf("%d within 2x", within), verdict("all", within == len(all)))
}
