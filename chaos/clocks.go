package main

import (
	"math/rand/v2"
	"time"

	"github.com/allot/allot/engine"
)

// alternating names two calendars that are open in turns, a minute each, for the first half hour of a run.
var alternating = []string{"tick", "tock"}

func nowIn(name string) time.Time {
	zone, _ := time.LoadLocation(name) // The program embeds the zones.
	return time.Now().In(zone)
}

func calendars() []engine.Calendar {
	today := nowIn("UTC")
	holiday := engine.Leave{From: today.AddDate(0, 0, -1).Format(time.DateOnly), To: today.AddDate(0, 0, 1).Format(time.DateOnly)}
	all := []engine.Calendar{{ID: "holiday", Holidays: []engine.Leave{holiday}}}
	for turn, id := range alternating {
		now := nowIn(zones[turn])
		open := func(from, to time.Duration) engine.Shift {
			return engine.Shift{Days: engine.Weekdays, From: now.Add(from * time.Minute).Format("15:04"), To: now.Add(to * time.Minute).Format("15:04")}
		}
		calendar := engine.Calendar{ID: id, Timezone: zones[turn], Hours: []engine.Shift{open(30, 0)}}
		for minute := time.Duration(turn); minute < 30; minute += 2 {
			calendar.Hours = append(calendar.Hours, open(minute, minute+1))
		}
		all = append(all, calendar)
	}
	return all
}

// slas differs a little each time, so that saving it again moves the times that are due.
func slas(rng *rand.Rand) []engine.SLA {
	manager, fresh, active := []string{"manager"}, []string{"new"}, []string{"new", "working"}
	pressing := engine.Conditions{{"priority": []string{"high", "urgent"}}}
	// Every update sets a new title, so this pauses and resumes often.
	restless := engine.Conditions{spam[0], {"title": map[string]any{"contains": []string{"6", "9"}}}}
	return []engine.SLA{
		{ID: "reply", Type: "incident", Statuses: fresh, When: pressing, Within: seconds(2), Warn: seconds(1), Notify: manager, Reclaim: true},
		{ID: "solve", Type: "incident", Statuses: active, Within: seconds(5), Warn: seconds(2), Calendar: alternating[0]},
		{ID: "answer", Type: "question", Statuses: active, Unless: restless, Within: seconds(float64(3 + rng.IntN(3))), Warn: seconds(1.5)},
		{ID: "overall", Type: "incident", Unless: restless, Within: seconds(20)},
		{ID: "follow-up", Type: "question", When: pressing, Within: seconds(4), Calendar: alternating[1], Reclaim: true},
		{ID: "deadline", Type: "question", Due: "deadline", Warn: seconds(1), Notify: manager, Reclaim: true},
		{ID: "review", Type: "film", Stage: "review", Within: seconds(3), Warn: seconds(1), Reclaim: true},
		{ID: "after-the-holiday", Type: "film", Stage: "write", Within: seconds(1), Calendar: "holiday"},
	}
}
