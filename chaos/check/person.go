package check

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

type person struct {
	ID         string                    `json:"id"`
	Email      string                    `json:"email"`
	Groups     []string                  `json:"groups"`
	Roles      []string                  `json:"roles"`
	Skills     map[string][]string       `json:"skills"`
	Levels     map[string]map[string]int `json:"levels"`
	MaxActive  int                       `json:"max_active"`
	Presence   string                    `json:"presence"`
	Ready      bool                      `json:"ready"`
	Active     bool                      `json:"active"`
	Timezone   string                    `json:"timezone"`
	Attendance map[string]string         `json:"attendance"`
	Shifts     []struct {
		Days []string `json:"days"`
		From string   `json:"from"`
		To   string   `json:"to"`
	} `json:"shifts"`

	zone *time.Location
	// holds has the open items that they hold or are offered.
	holds []*item
	// given has, for each rule, the times at which it picked them.
	given map[string][]time.Time
}

func (w *workspace) person(id string) *person {
	i := slices.IndexFunc(w.people, func(p *person) bool { return p.ID == id })
	if i < 0 {
		w.people = append(w.people, &person{ID: id, Active: true, zone: time.UTC, given: map[string][]time.Time{}})
		i = len(w.people) - 1
	}
	return w.people[i]
}

func (w *workspace) changePerson(e *Event) {
	p := w.person(e.Person)
	var keys map[string]jsontext.Value
	w.merge(e.Profile, &keys)
	// Of the maps, only attendance merges.
	if keys["skills"] != nil {
		p.Skills = nil
	}
	if keys["levels"] != nil {
		p.Levels = nil
	}
	w.merge(e.Profile, p)
	if keys["timezone"] != nil {
		zone, err := time.LoadLocation(p.Timezone)
		if err != nil {
			w.found.add(Recorded, "event %d cannot be read: %v", e.Seq, err)
			return
		}
		p.zone = zone
	}
}

// duty says whether the person is on a weekly shift, and gives their attendance mark for the date
// on which it began, or else for today.
func (p *person) duty(now time.Time) (onShift bool, mark string) {
	today := now.In(p.zone)
	clock := today.Format("15:04")
	for _, shift := range p.Shifts {
		began, overnight := today, shift.To <= shift.From
		if overnight && clock < shift.To {
			began = today.AddDate(0, 0, -1)
		} else if clock < shift.From || !overnight && clock >= shift.To {
			continue
		}
		if slices.Contains(shift.Days, strings.ToLower(began.Format("Mon"))) {
			return true, p.Attendance[began.Format(time.DateOnly)]
		}
	}
	return false, p.Attendance[today.Format(time.DateOnly)]
}

// hasSkill reports whether the person has every value of a field, at the level.
func (p *person) hasSkill(field string, value any, level int) bool {
	switch value := value.(type) {
	case string:
		return slices.Contains(p.Skills[field], value) && max(1, p.Levels[field][value]) >= level
	case []any:
		return !slices.ContainsFunc(value, func(one any) bool { return !p.hasSkill(field, one, level) })
	}
	return true // A blank field asks for no skill.
}
