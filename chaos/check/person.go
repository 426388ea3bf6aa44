package check

import (
	"slices"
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
	Caps       map[string]int            `json:"caps"`
	Share      float64                   `json:"share"`
	Deputy     string                    `json:"deputy"`
	Timezone   zone                      `json:"timezone"`
	Calendar   string                    `json:"calendar"`
	Attendance map[string]string         `json:"attendance"`
	Shifts     []shift                   `json:"shifts"`
	Leave      []leave                   `json:"leave"`

	duty    duty
	absence spell
	wrapUps []wrapUp
	// holds has the open items that they hold or are offered.
	holds []*item
	// given has, for each rule, the times at which it picked them.
	given map[string][]time.Time
}

func (w *workspace) person(id string) *person {
	i := slices.IndexFunc(w.people, func(p *person) bool { return p.ID == id })
	if i < 0 {
		w.people = append(w.people, &person{ID: id, Active: true, given: map[string][]time.Time{}})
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
	if keys["caps"] != nil {
		p.Caps = nil
	}
	w.merge(e.Profile, p)
	if p.duty = (duty{}); !p.Active {
		for _, it := range w.open {
			it.owed = slices.DeleteFunc(it.owed, func(m owedMail) bool { return m.to == p.ID })
		}
	}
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
