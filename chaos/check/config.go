package check

import (
	"slices"
	"time"
)

// config lists its rules in the order in which they are checked.
type config struct {
	Types     []*ticketType `json:"types"`
	Calendars []*calendar   `json:"calendars"`
	Rules     []*rule       `json:"rules"`
	SLAs      []*sla        `json:"slas"`
	Agents    []*agent      `json:"agents"`
}

type ticketType struct {
	ID     string   `json:"id"`
	Done   []string `json:"done"`
	Parked []string `json:"parked"`
	Fields []field  `json:"fields"`
	Triage []struct {
		criteria
		Set defaults `json:"set"`
	} `json:"triage"`
}

type field struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
}

type agent struct {
	ID        string `json:"id"`
	MaxActive int    `json:"max_active"`
}

type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(text))
	return err
}

// first returns nil if nothing in the list matches.
func first[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

func (c *config) agent(id string) *agent {
	return first(c.Agents, func(a *agent) bool { return a.ID == id })
}

func (c *config) rule(id string) *rule {
	return first(c.Rules, func(r *rule) bool { return r.ID == id })
}

func (c *config) calendar(id string) *calendar {
	return first(c.Calendars, func(cal *calendar) bool { return cal.ID == id })
}

func (c *config) typeOf(t *ticket) *ticketType {
	if found := first(c.Types, func(one *ticketType) bool { return one.ID == t.Type }); found != nil {
		return found
	}
	return new(ticketType)
}
