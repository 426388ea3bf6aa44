package validate

import (
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// Types name people, people name rules and each other, and rules name both. So the ids of people and rules are
// settled before any of them is checked.

// declare notes the ids that people and rules will have.
func (p *Proposal) declare(c engine.Apply) (err error) {
	if p.gone, err = removals("person", c.Remove.People, p.people); err != nil {
		return err
	}
	p.listed = make(map[string]string, len(c.File.People))
	for _, person := range c.File.People {
		p.listed[engine.Fold(person.ID)] = strings.TrimSpace(person.ID)
	}
	if c.Prune {
		for key := range p.people {
			if p.listed[key] == "" {
				p.gone[key] = true
			}
		}
	}
	p.ruleIDs = map[string]string{}
	if !c.Prune {
		maps.Copy(p.ruleIDs, p.old.Rules)
	}
	for _, r := range c.File.Rules {
		if p.ruleIDs[engine.Fold(r.ID)] = p.old.Rules[engine.Fold(r.ID)]; p.old.Rules[engine.Fold(r.ID)] == "" {
			p.ruleIDs[engine.Fold(r.ID)] = strings.TrimSpace(r.ID)
		}
	}
	for _, id := range c.Remove.Rules {
		delete(p.ruleIDs, engine.Fold(id))
	}
	return nil
}

func (p *Proposal) personID(field, id string) (string, error) {
	switch key := engine.Fold(id); {
	case p.gone[key]:
	case p.people[key] != nil:
		return p.people[key].ID, nil
	case p.listed[key] != "":
		return p.listed[key], nil
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(p.listed)), maps.Keys(p.people))
	return "", engine.Unknown(field, "person", id, slices.Values(slices.DeleteFunc(known, func(key string) bool { return p.gone[key] })))
}

// recipient is personID for someone who is to be mailed.
func (p *Proposal) recipient(field, id string) (string, error) {
	if profile, known := p.Profile(id); known && profile.Email == "" {
		return "", invalid(field, "%s has no mail address", profile.ID)
	}
	return p.personID(field, id)
}

// dropLostReferences takes removed rules out of people's caps, and removed people out of their place as a deputy.
// It refuses to remove a calendar that someone has.
func (p *Proposal) dropLostReferences() error {
	if !slices.ContainsFunc(p.Changes, func(c engine.Change) bool { return c.Action == "removed" }) {
		return nil
	}
	var referring []string
	for key, before := range p.people {
		if _, edited := p.edited[key]; edited || before.Calendar != "" || before.Deputy != "" || len(before.Caps) > 0 {
			referring = append(referring, key)
		}
	}
	slices.Sort(referring)
	for _, key := range referring {
		profile, stays := p.Profile(key)
		if !stays {
			continue
		}
		if profile.Calendar != "" && p.Calendars[engine.Fold(profile.Calendar)] == nil {
			return engine.Errorf(engine.Conflict, "calendars", "cannot remove calendar %q, since %s has it", profile.Calendar, profile.ID)
		}
		caps, lostDeputy := maps.Clone(profile.Caps), p.gone[engine.Fold(profile.Deputy)]
		maps.DeleteFunc(caps, func(rule string, _ int) bool { return p.Rules[engine.Fold(rule)] == "" })
		if len(caps) == len(profile.Caps) && !lostDeputy {
			continue
		}
		if profile.Caps = nilIfEmpty(caps); lostDeputy {
			p.warn("person", profile.ID, "%s was the deputy of %s, who now has none", profile.Deputy, profile.ID)
			profile.Deputy = ""
		}
		i, edited := p.edited[key]
		if !edited {
			i, p.edited[key], p.Edits = len(p.Edits), len(p.Edits), append(p.Edits, Edit{})
		}
		if p.Edits[i].Profile = profile; !p.Edits[i].noted {
			p.note("changed", "person", profile.ID)
		}
	}
	return nil
}
