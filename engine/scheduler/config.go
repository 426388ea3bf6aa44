package scheduler

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
	"github.com/allot/allot/engine/validate"
)

// config is a valid workspace without its people, indexed for the board. Maps are keyed by folded id.
type config struct {
	*validate.Config
	types    map[string]*ticketType
	agents   map[string]*agent
	rules    []*rule // in the order in which they are checked
	ruleOf   map[string]*rule
	slas     []*sla
	slaOf    map[string]*sla // by id as it is spelled
	covers   map[coverKey]*cover
	projects map[string]bool // those that connectors follow; see projectKey

	// Whether any rule has not_holder_of, reclaim and wrap_up.
	fourEyes, reclaims, wrapsUp bool

	preferFields []string // the folded fields that rules prefer by
}

type agent struct {
	engine.Agent
	load, items int
}

// newConfig makes a configuration ready to follow one with the given types. Its queues are empty.
func newConfig(spec engine.Workspace, before map[string]*ticketType) *config {
	c := &config{
		Config: validate.NewConfig(spec), types: map[string]*ticketType{}, agents: map[string]*agent{},
		ruleOf: map[string]*rule{}, slaOf: map[string]*sla{}, covers: map[coverKey]*cover{}, projects: projectsOf(spec),
	}
	for key, a := range c.Agents {
		c.agents[key] = &agent{Agent: *a}
	}
	for key, t := range c.Types {
		c.types[key] = &ticketType{Type: t, kept: before[key].keptUnder(t), triage: newTriage(t)}
	}
	hours := map[string]*roster.Hours{}
	for _, calendar := range c.Calendars {
		hours[calendar.ID] = roster.NewHours(calendar)
	}
	for _, r := range spec.Rules {
		c.addRule(r, hours[r.Calendar])
	}
	for _, spec := range spec.SLAs {
		kept := &c.types[engine.Fold(spec.Type)].kept
		kept.use(spec.Due)
		s := &sla{SLA: spec, criteria: kept.criteria(spec.When, spec.Unless), hours: hours[spec.Calendar]}
		c.slas, c.slaOf[s.ID] = append(c.slas, s), s
	}
	return c
}

// Config returns the workspace without its people, with the rules in the order in which they are
// checked. Its lists are shared and must not be changed.
func (b *Board) Config() engine.Workspace { return b.Spec }
