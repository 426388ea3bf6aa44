package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/allot/allot/engine"
)

const headcount = 24

func personID(n int) string { return fmt.Sprintf("p%02d", n) }

// abilities returns person n with new groups, skills and limits.
func abilities(rng *rand.Rand, n int) engine.Person {
	person := engine.Person{
		ID:        personID(n),
		Groups:    engine.Set([]string{"inbox", pick(rng, supportGroups...), pick(rng, "tier-2", "studio", "studio")}),
		Roles:     engine.Set(some(rng, roles...)),
		Skills:    engine.Set(map[string][]string{"language": some(rng, languages...), "topics": topics}),
		Levels:    engine.Set(map[string]map[string]int{"topics": {topics[0]: 1 + rng.IntN(5), topics[1]: 1 + rng.IntN(5)}}),
		MaxActive: engine.Null[int](),
		Caps:      engine.Set(map[string]int{pick(rng, "support", "vip", "inbox", "review"): 1 + rng.IntN(4)}),
		Share:     engine.Set(pick(rng, 0.5, 1, 1, 2)),
		Deputy:    engine.Set(personID((n + 1 + rng.IntN(headcount-1)) % headcount)),
	}
	if rng.IntN(2) == 0 {
		person.MaxActive = engine.Set(3 + rng.IntN(3))
	}
	return person
}

const rosterKinds = 12

// setRoster gives a person a roster of one kind, which changes within the next minutes.
func setRoster(rng *rand.Rand, person *engine.Person, kind int) {
	name := pick(rng, zones...)
	now := nowIn(name)
	from := now.Add(time.Duration(rng.IntN(5)-3) * time.Minute)
	day := func(offset int) string { return from.AddDate(0, 0, offset).Format(time.DateOnly) }
	shift := engine.Shift{Days: engine.Weekdays, From: from.Format("15:04"), To: from.Add(4 * time.Minute).Format("15:04")}
	mark := engine.Present
	person.Calendar, person.Leave = engine.Null[string](), engine.Null[[]engine.Leave]()
	switch kind {
	case 0:
		mark = engine.Absent
	case 1:
		const layout = "2006-01-02T15:04"
		start := now.Add(time.Duration(rng.IntN(3)/2) * time.Minute)
		person.Leave = engine.Set([]engine.Leave{{From: start.Format(layout), To: start.Add(time.Minute).Format(layout)}})
	case 2:
		person.Calendar = engine.Set("holiday")
	case 3, 4: // One of the two is closed at any time.
		person.Calendar = engine.Set(alternating[kind-3])
	case 5, 6:
		shift.Starting, shift.Every = day(-rng.IntN(21)), 2+rng.IntN(2)
	case 7, 8:
		shift.Starting, shift.Until = day(rng.IntN(3)-1), day(1)
	case 9:
		shift.Until = day(-rng.IntN(2))
	}
	person.Timezone, person.Attendance = engine.Set(name), engine.Set(map[string]engine.Mark{day(0): mark})
	if person.Shifts = engine.Set([]engine.Shift{shift}); kind == 3 || kind == 4 {
		person.Shifts = engine.Null[[]engine.Shift]()
	}
}
