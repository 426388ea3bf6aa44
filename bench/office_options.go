package main

import (
	"fmt"
	"time"

	"github.com/allot/allot/engine"
)

// option changes an office's workspace file and its tickets.
type option struct {
	name  string
	apply func(*office)
}

const (
	hour       = engine.Duration(time.Hour)
	wrapUpTime = 100 * time.Millisecond
)

func onRule(name string, change func(*engine.Rule)) option {
	return option{name, func(o *office) { change(o.rule()) }}
}

func (o *office) eachPerson(change func(i int, p *engine.Person)) {
	for i := range o.file.People {
		change(i, &o.file.People[i])
	}
}

func (o *office) eachTicket(change func(*engine.Ticket)) { o.dress = append(o.dress, change) }

func (o *office) someSkills(n int) (skills []string) {
	for _, skill := range o.random.Perm(officeSkills)[:n] {
		skills = append(skills, fmt.Sprint("s", skill))
	}
	return skills
}

var (
	// variedSkills has each ticket need 4 of the skills, and each person have half of them.
	variedSkills = option{"skills", func(o *office) {
		o.rule().Skills = []string{"skills"}
		o.eachPerson(func(_ int, p *engine.Person) {
			p.Skills = engine.Set(map[string][]string{"skills": o.someSkills(officeSkills / 2)})
		})
		o.eachTicket(func(t *engine.Ticket) { t.Fields.Value["skills"] = o.someSkills(4) })
	}}
	allHeavy = option{"weight 3", func(o *office) { o.eachTicket(func(t *engine.Ticket) { t.Weight = engine.Set(3) }) }}
	weights  = option{"weights", func(o *office) {
		o.eachTicket(func(t *engine.Ticket) { t.Weight = engine.Set(1 + o.random.IntN(3)) })
	}}
	fallback = onRule("fallback.only", func(r *engine.Rule) {
		r.Fallback = &engine.Fallback{Agent: "bot", Only: []engine.Reason{engine.ReasonNoneOnline}}
	})
	twoAuthors = option{"exclude_fields", func(o *office) {
		o.rule().ExcludeFields = []string{"authors"}
		o.eachTicket(func(t *engine.Ticket) { t.Fields.Value["authors"] = o.anyone() + "," + o.anyone() })
	}}
	wrapUp = onRule("wrap_up", func(r *engine.Rule) { r.WrapUp = engine.Duration(wrapUpTime) })
)

// everyOption lists those that a mix is drawn from.
var everyOption = []option{
	variedSkills, fallback, weights,
	{"own caps", func(o *office) {
		o.eachPerson(func(i int, p *engine.Person) { p.MaxActive = engine.Set(3 + i%3) })
	}},
	{"shares", func(o *office) {
		o.eachPerson(func(i int, p *engine.Person) { p.Share = engine.Set([]float64{1, 1, 0.5}[i%3]) })
	}},
	twoAuthors,
	{"order", func(o *office) {
		o.rule().Order = []engine.Order{{By: engine.ByPriority, Worth: hour}, {By: "amount"}}
		o.eachTicket(func(t *engine.Ticket) { t.Priority = engine.Set(engine.Priorities[o.random.IntN(5)]) })
	}},
	{"rosters", func(o *office) {
		o.rule().Roster = engine.RosterOnShift
		o.eachPerson(func(i int, p *engine.Person) {
			p.Shifts = dailyShift(time.Now().Add(time.Duration(i/officeGroups%3*8-2) * time.Hour))
		})
	}},
	{"presence", func(o *office) {
		o.file.PresenceTTL, o.rule().RequireOnline, o.rule().RequireReady = engine.Set(hour), true, true
	}},
	{"SLAs", func(o *office) {
		o.file.Calendars = []engine.Calendar{{ID: "office", Timezone: "Europe/London", Hours: []engine.Shift{{Days: engine.Weekdays[1:6], From: "09:00", To: "17:00"}}}}
		o.file.SLAs = []engine.SLA{{ID: "solve", Type: "request", Within: 16 * hour, Warn: hour, Calendar: "office"}}
	}},
	{"conditions", func(o *office) {
		o.rule().Unless = engine.Conditions{{"title": map[string]any{"contains": "out of office"}}}
		o.file.Types[0].Triage = []engine.Triage{{When: engine.Conditions{{"amount": map[string]any{"min": 900}}}, Set: engine.Defaults{Priority: "high"}}}
	}},
	{"notify", func(o *office) {
		o.rule().Notify, o.rule().NotifyAfter, o.rule().NotifyHolder = []string{"p0"}, hour, true
		o.eachPerson(func(_ int, p *engine.Person) { p.Email = engine.Set(p.ID + "@example.com") })
	}},
	{"notify at once", func(o *office) {
		o.rule().Notify, o.rule().NotifyAfter = []string{"p0"}, 0
		o.eachPerson(func(_ int, p *engine.Person) { p.Email = engine.Set(p.ID + "@example.com") })
	}},
	{"overflow", func(o *office) {
		o.file.Rules = append(o.file.Rules, engine.Rule{ID: "overflow", Type: "request", Groups: o.rule().Groups, Statuses: []string{"new"}, After: hour, FromGroups: []string{"g0"}})
	}},
	{"stages", func(o *office) {
		o.file.Rules = append(o.file.Rules, engine.Rule{ID: "check", Type: "request", Stage: "check", NotHolderOf: []string{"check"}})
	}},
	onRule("prefer", func(r *engine.Rule) { r.Prefer = &engine.Prefer{Same: "customer", Wait: hour} }),
	onRule("offer", func(r *engine.Rule) { r.Offer, r.Pull = hour, false }),
	onRule("pull", func(r *engine.Rule) { r.Offer, r.Pull = 0, true }),
	onRule("reclaim", func(r *engine.Rule) { r.Reclaim = &engine.Reclaim{Absent: hour, Unavailable: hour, Untouched: hour} }),
	onRule("pace", func(r *engine.Rule) { r.Pace = &engine.Pace{Count: 100, Per: engine.Duration(time.Minute)} }),
	wrapUp,
	onRule("round-robin", func(r *engine.Rule) { r.Pick = engine.RoundRobin }),
}
