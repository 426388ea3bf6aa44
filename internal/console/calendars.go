package console

import (
	"cmp"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/console/ui"
)

var calendarEditor = editor[engine.Calendar]{
	noun: "calendar", list: "/setup/calendars", page: (*visit).calendarPage,
	in:  func(w *engine.Workspace) *[]engine.Calendar { return &w.Calendars },
	out: func(r *engine.Removal) *[]string { return &r.Calendars },
	id:  func(c *engine.Calendar) *string { return &c.ID },
	initial: func(v *visit, _ engine.Workspace) engine.Calendar {
		return engine.Calendar{Timezone: v.zone.String(), Hours: []engine.Shift{{Days: engine.Weekdays[1:6], From: "09:00", To: "17:00"}}}
	},
}

// openingHours says in words when a calendar is open.
func openingHours(c engine.Calendar) string {
	var parts []string
	for _, hours := range c.Hours {
		var days []string
		for _, day := range hours.Days {
			days = append(days, ui.Words(day))
		}
		text := cmp.Or(hours.Date, strings.Join(days, ", ")) + " " + hours.From + "–" + hours.To
		if hours.Starting != "" || hours.Until != "" {
			text += " in some weeks"
		}
		parts = append(parts, text)
	}
	return cmp.Or(strings.Join(parts, "; "), "Around the clock")
}
