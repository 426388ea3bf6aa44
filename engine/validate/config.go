// Package validate checks a workspace file, a person or a field's value, and returns the form in
// which it is stored. Every refusal is an [*engine.Error] that names its place.
package validate

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// Config is a valid workspace without its people, with its names indexed. Maps are keyed by folded id.
type Config struct {
	Spec      engine.Workspace
	Groups    map[string]string
	Types     map[string]*Type
	Agents    map[string]*engine.Agent
	Calendars map[string]*engine.Calendar
	Rules     map[string]string
	// Terse leaves suggestions out of refusals. Finding the nearest of 50,000 names for each ticket
	// of a batch would hold the workspace up for minutes.
	Terse bool
	// skillFields has each field once, however many types have it.
	skillFields map[string]*skillField
}

// Type is a type of ticket, with its fields indexed.
type Type struct {
	engine.Type
	fields map[string]*engine.Field
}

// NewConfig indexes a workspace that is known to be valid.
func NewConfig(spec engine.Workspace) *Config {
	c := &Config{Spec: spec, Groups: map[string]string{}, Types: map[string]*Type{}, Agents: map[string]*engine.Agent{}, skillFields: skillFieldsOf(spec.Types)}
	c.Calendars, c.Rules = map[string]*engine.Calendar{}, map[string]string{}
	for i, calendar := range spec.Calendars {
		c.Calendars[engine.Fold(calendar.ID)] = &spec.Calendars[i]
	}
	for _, r := range spec.Rules {
		c.Rules[engine.Fold(r.ID)] = r.ID
	}
	for _, group := range spec.Groups {
		c.Groups[engine.Fold(group)] = group
	}
	for i, a := range spec.Agents {
		c.Agents[engine.Fold(a.ID)] = &spec.Agents[i]
	}
	for _, t := range spec.Types {
		c.Types[engine.Fold(t.ID)] = NewType(t)
	}
	return c
}

// NewType indexes a type that is known to be valid.
func NewType(spec engine.Type) *Type {
	t := &Type{Type: spec, fields: map[string]*engine.Field{}}
	for i, field := range spec.Fields {
		t.fields[engine.Fold(field.ID)] = &spec.Fields[i]
	}
	return t
}

// Unknown is [engine.Unknown], unless the config is Terse.
func (c *Config) Unknown(field, what, name string, known iter.Seq[string]) error {
	if c.Terse {
		return invalid(field, "unknown %s %q", what, show.Clip(name))
	}
	return engine.Unknown(field, what, name, known)
}

// Group returns a group as it is spelled, or refuses it.
func (c *Config) Group(field, name string) (string, error) {
	if group, ok := c.Groups[engine.Fold(name)]; ok {
		return group, nil
	}
	return "", c.Unknown(field, "group", name, maps.Values(c.Groups))
}

// Type finds a type, or refuses it.
func (c *Config) Type(field, name string) (*Type, error) {
	if t := c.Types[engine.Fold(name)]; t != nil {
		return t, nil
	}
	return nil, c.Unknown(field, "type", name, maps.Keys(c.Types))
}

func (c *Config) agentID(field, name string) (string, error) {
	if a := c.Agents[engine.Fold(name)]; a != nil {
		return a.ID, nil
	}
	return "", c.Unknown(field, "agent", name, maps.Keys(c.Agents))
}

func (c *Config) calendarID(field, name string) (string, error) {
	if calendar := c.Calendars[engine.Fold(name)]; calendar != nil {
		return calendar.ID, nil
	}
	return "", c.Unknown(field, "calendar", name, maps.Keys(c.Calendars))
}

// Field returns the type's field with that id, or nil.
func (t *Type) Field(id string) *engine.Field { return t.fields[engine.Fold(id)] }

// IsDone reports whether the status closes a ticket.
func (t *Type) IsDone(status string) bool { return slices.Contains(t.Done, status) }

// Stage checks a stage with its key, and returns the form in which it is stored.
func (t *Type) Stage(stage string) (string, error) {
	name, key, keyed := strings.Cut(stage, ":")
	if _, err := OneOf("stage", "stage", name, t.Stages); err != nil {
		return "", err
	}
	if keyed {
		if key, err := NewName("stage", key); err != nil || strings.Contains(key, "/") {
			return "", invalid("stage", "the key in %q must be 1 to %d bytes of printable text without a slash", show.Clip(stage), engine.MaxNameBytes)
		}
	}
	return engine.FoldStage(stage), nil
}

func invalid(field, format string, args ...any) error {
	return engine.Errorf(engine.Invalid, field, format, args...)
}
