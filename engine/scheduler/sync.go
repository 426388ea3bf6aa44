package scheduler

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
	"github.com/allot/allot/engine/validate"
)

// Sync brings tickets into step with what a connector has seen in its tracker. It answers with Refused, which lists
// the issues of which no ticket could be made.
type Sync struct {
	Connector string
	// Strangers are assignees who match nobody. Each is added, unless the id has been taken meanwhile.
	Strangers []engine.Person
	Issues    []Sighting
	// Assignable has, by project, people whom the tracker refused and now takes.
	Assignable map[string][]string
}

// Sighting is what follows from seeing one issue.
type Sighting struct {
	// Ticket has the id, and any keys to set. Its assignee is a person's choice in the tracker.
	Ticket engine.Ticket
	// Link is nil if the issue is gone. Its Revision is that of the link from which it was worked out.
	Link *Link
	// Touched is set if someone has worked on the issue, even if no key changes.
	Touched bool
	// Notes go on the timeline.
	Notes []string
	// Refusal is set if the tracker would not take a person.
	Refusal *Refusal
}

// Refusal says why a tracker would not take a person.
type Refusal struct {
	Person, Reason string
	// WholeProject is set if it would not take them for any issue of the project.
	WholeProject bool
}

func (Sync) Name() string { return "sync" }
func (Sync) Check() error { return nil }

func (b *Board) sync(c Sync) (answer, error) {
	if _, known := b.Spec.Connector(c.Connector); !known {
		return nil, engine.Errorf(engine.NotFound, "", "unknown connector %q", c.Connector)
	}
	for _, s := range c.Issues {
		if s.Link != nil && s.Link.Revision != cmp.Or(b.current(s.Ticket.ID).Link, &Link{}).Revision {
			return nil, engine.Errorf(engine.Conflict, "", "%s has changed since its issue was read", s.Ticket.ID)
		}
	}
	if err := b.addStrangers(c.Strangers); err != nil {
		return nil, err
	}
	for _, project := range slices.Sorted(maps.Keys(c.Assignable)) {
		for _, id := range c.Assignable[project] {
			if p := b.people[engine.Fold(id)]; p != nil {
				b.setAssignable(p, projectKey(c.Connector, project), true)
			}
		}
	}
	var refused []engine.Refusal
	b.Terse = true
	defer func() { b.Terse = false }()
	for i, s := range c.Issues {
		if refusal, ok := errors.AsType[*engine.Error](b.follow(s)); ok {
			refused = append(refused, engine.Refusal{Index: i, ID: show.Clip(s.Ticket.ID), Field: refusal.Field, Message: refusal.Message})
		}
	}
	return b.answerWithAll(nil, refused), nil
}

func (b *Board) addStrangers(people []engine.Person) error {
	people = filtered(people, func(p engine.Person) bool { return b.people[engine.Fold(p.ID)] == nil })
	if len(people) == 0 {
		return nil
	}
	p, err := validate.Propose(b.config.Config, b.profiles, engine.Apply{File: engine.Workspace{People: people}})
	if err == nil {
		b.applyProposal(p, &configChange{})
	}
	return err
}

func (b *Board) follow(s Sighting) error {
	it := b.tickets[s.Ticket.ID]
	if s.Link == nil {
		if it != nil && !it.Deleted {
			b.erase(it, engine.Event{Kind: engine.EventDeleted, Note: strings.Join(s.Notes, "; ")})
		}
		return nil
	}
	link := *s.Link
	link.Revision++
	if s.Touched || !reflect.DeepEqual(s.Ticket, engine.Ticket{ID: s.Ticket.ID}) {
		d, err := b.planIssue(&s)
		if err != nil {
			return err
		}
		d.Link = &link
		it = b.write(&d)
	} else {
		it.Link = &link
		b.save(it)
	}
	for _, note := range s.Notes {
		b.emit(it, engine.Event{Kind: engine.EventNoted, Note: show.Note(note)})
	}
	if s.Refusal != nil {
		b.takeRefusal(it, *s.Refusal)
	}
	b.review(it)
	return nil
}

// planIssue asks for no required field, and falls back on the status and the assignee if another key is refused.
func (b *Board) planIssue(s *Sighting) (draft, error) {
	before, patch := b.current(s.Ticket.ID), s.Ticket
	if !before.Deleted {
		patch.Group = engine.Opt[string]{} // it may have been transferred
	}
	if before.Group != "" && b.Groups[engine.Fold(before.Group)] == "" {
		patch.Group = engine.Opt[string]{Value: s.Ticket.Group.Value, Given: true} // its group was removed while it was closed
	}
	d, err := b.planTriaged(before, patch)
	if err != nil {
		s.Notes = append(slices.Clip(s.Notes), "only the status and the assignee were taken over, since "+err.Error())
		d, err = b.planPatch(before, engine.Ticket{ID: patch.ID, Type: patch.Type, Group: patch.Group, Status: patch.Status, Assignee: patch.Assignee})
	}
	return d, cmp.Or(err, b.checkRoom(d.opens()))
}

// takeRefusal returns a ticket to the queue, unless it has passed to someone else meanwhile.
func (b *Board) takeRefusal(it *item, refusal Refusal) {
	if p := b.people[engine.Fold(refusal.Person)]; p != nil && refusal.WholeProject {
		b.setAssignable(p, projectKey(it.Link.Connector, it.Link.Project), false)
	}
	if it.Open && it.Assignee == refusal.Person {
		b.changeHolder(it, engine.Event{How: engine.HowRefused, Note: show.Note(refusal.Reason)})
	}
}
