package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

// cliffs times the cases in which a cost is most likely to follow the backlog, the people or the history.
func cliffs(b *bench) {
	var site *site
	compare := func(change string, small, large *office, chores ...chore) {
		small.awaitFollowers()
		large.awaitFollowers()
		b.checkpoint(site)
		for _, chore := range chores {
			before, after := b.race(small, large, min(b.size(100), 100), chore)
			b.slowdown(change, strings.ToUpper(chore.name[:1])+chore.name[1:], before.p50(), after.p50(), 2)
		}
		b.cleanUp()
		site = b.paused()
	}
	with := func(size shape, options ...option) *office { return b.office(site, b.seed, size, options...) }
	from := func(small, large int, unit string) string {
		return fmt.Sprintf("%s to %s %s", count(small), count(large), unit)
	}
	site = b.paused()
	people, few, many := b.size(1000), b.size(2000), b.size(20_000)

	compare(from(people, 10*people, "people, with tickets of weight 3 waiting"),
		with(shape{people: people}, allHeavy), with(shape{people: 10 * people}, allHeavy), creating, closing, editing, toggling)
	compare(from(few, many, "waiting that each need 4 of 30 skills"),
		with(shape{people: people, waiting: few}, variedSkills), with(shape{people: people, waiting: many}, variedSkills), closing)
	compare("The same with `fallback.only`",
		with(shape{people: people, waiting: few}, variedSkills, fallback), with(shape{people: people, waiting: many}, variedSkills, fallback), creating, closing)

	compare("The same with weights of 1 to 3",
		with(shape{people: people, waiting: few}, variedSkills, weights), with(shape{people: people, waiting: many}, variedSkills, weights), creating, closing)
	compare("The same with `wrap_up`",
		with(shape{people: people, waiting: few}, variedSkills, wrapUp), with(shape{people: people, waiting: many}, variedSkills, wrapUp), closing, summingAnew)
	compare(from(few, many, "waiting that each exclude two people, with `wrap_up`"),
		with(shape{people: people, waiting: few}, twoAuthors, wrapUp), with(shape{people: people, waiting: many}, twoAuthors, wrapUp),
		closing, summingAnew, editingMeanwhile)
	compare("The same with `fallback.only`",
		with(shape{people: people, waiting: few}, twoAuthors, wrapUp, fallback), with(shape{people: people, waiting: many}, twoAuthors, wrapUp, fallback), closingAnew)
	tiny := shape{people: pools}
	compare(from(1, b.size(1000), "finished instances of a stage"), with(tiny).finish(1, 1, 0), with(tiny).finish(1, b.size(1000), 10_000), editing)
	compare("No stages, to one with an output of 200 KB on each ticket", with(tiny), with(tiny).finish(100, 1, 200_000), listing)
	compare("1 to 10 years of attendance", with(tiny).attend(365), with(tiny).attend(3650), toggling, beating)

	compare(from(people, b.size(100_000), "waiting"),
		with(shape{people: people, waiting: people}), with(shape{people: people, waiting: b.size(100_000)}), listingByGroup, listingByPerson, lastOfQueue)
	compare(from(many, 10*many, "closed"), with(shape{people: people, closed: many}).hireQuiet(), with(shape{people: people, closed: 10 * many}).hireQuiet(),
		readingAt("filter by a person with none", "/v1/tickets?state=all&assignee=quiet"), readingAt("filter by a group with none", "/v1/tickets?state=all&group=quiet"),
		listingByStatus, readingAt("a quiet person's feed", "/v1/people/quiet/feed"))
}

// summingAnew reads the queues just as the only wrap-up begins. That changes why each item waits that the person could take.
var summingAnew = chore{
	name: "sum up the queues as the only wrap-up begins",
	prepare: func(o *office, i int) {
		time.Sleep(wrapUpTime)
		o.get("/v1/queues")
		closing.do(o, i)
	},
	do: func(o *office, _ int) { o.get("/v1/queues") },
}

// editingMeanwhile sends a command 2 ms after such a read.
var editingMeanwhile = chore{
	name: "edit a title during that sum",
	prepare: func(o *office, i int) {
		summingAnew.prepare(o, i)
		if i == 0 {
			o.other = o.dial(o.key)
		}
		o.background.Go(func() { o.other.get("/v1/queues") })
		time.Sleep(2 * time.Millisecond)
	},
	do: editing.do,
}

var closingAnew = chore{name: "close, which begins the only wrap-up", prepare: func(*office, int) { time.Sleep(wrapUpTime) }, do: closing.do}

// finish runs a stage to its end several times on each of the newest tickets, with an output of some length.
func (o *office) finish(tickets, instances, length int) *office {
	output := json.RawMessage(strconv.Quote(strings.Repeat("x", length)))
	for i := range tickets * instances {
		stage := "/v1/tickets/" + officeTicket(o.made-1-i/instances) + "/stages/check/"
		o.post(stage+"activate", struct{}{})
		o.post(stage+"complete", engine.End{Output: output})
	}
	return o
}

// attend marks the person whom the chores use as present on each of the last days.
func (o *office) attend(days int) *office {
	marks := map[string]engine.Mark{}
	for day := range days {
		marks[time.Now().AddDate(0, 0, -day).Format(time.DateOnly)] = engine.Present
	}
	o.patch("/v1/people/p1", engine.Person{Attendance: engine.Set(marks)})
	return o
}

// hireQuiet adds a person and a group that no ticket has had.
func (o *office) hireQuiet() *office {
	o.apply(engine.Workspace{Groups: []string{"quiet"}, People: []engine.Person{{ID: "quiet"}}})
	return o
}
