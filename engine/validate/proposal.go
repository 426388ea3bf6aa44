package validate

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// Proposal is the workspace as a checked file would leave it. Nothing has changed yet.
type Proposal struct {
	*Config
	old     *Config
	people  map[string]*engine.Profile // before the file, by folded id
	Edits   []Edit
	edited  map[string]int // by folded id, an index into Edits
	Removed []string       // folded ids, in order
	gone    map[string]bool
	Changes []engine.Change
	// Warnings are about the file's side effects, which the workspace will not show afterwards.
	Warnings []string
}

// Edit is a person as the file would leave them.
type Edit struct {
	engine.Profile
	StatesPresence bool
}

// Propose checks a workspace file against the present settings and people, who are keyed by folded id.
func Propose(current *Config, people map[string]*engine.Profile, c engine.Apply) (*Proposal, error) {
	p := &Proposal{old: current, people: people, edited: map[string]int{}, gone: map[string]bool{}}
	file, old := c.File, current.Spec
	if len(file.Rules) > engine.MaxRules {
		return nil, tooManyRules(len(file.Rules))
	}
	var spec engine.Workspace
	var errs [5]error
	spec.Groups, errs[0] = section[string]{"groups", "group", func(id *string) *string { return id }, func(id, _ string) (string, error) { return id, nil }}.
		merge(p, old.Groups, slices.Compact(slices.Clone(file.Groups)), c.Remove.Groups, c.Prune)
	spec.Types, errs[1] = section[engine.Type]{"types", "type", func(t *engine.Type) *string { return &t.ID }, CheckType}.
		merge(p, old.Types, file.Types, c.Remove.Types, c.Prune)
	spec.Agents, errs[2] = section[engine.Agent]{"agents", "agent", func(a *engine.Agent) *string { return &a.ID }, checkAgent}.
		merge(p, old.Agents, file.Agents, c.Remove.Agents, c.Prune)
	spec.Webhooks, errs[3] = section[engine.Webhook]{"webhooks", "webhook", func(w *engine.Webhook) *string { return &w.ID }, checkWebhook}.
		merge(p, old.Webhooks, file.Webhooks, c.Remove.Webhooks, c.Prune)
	errs[4] = checkDurations(workspaceDurations(&file))
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if ttl := file.PresenceTTL.Or(old.PresenceTTL.Value); ttl > 0 && (file.PresenceTTL.Given || !c.Prune) {
		spec.PresenceTTL = engine.Set(ttl)
	}
	if spec.PresenceTTL != old.PresenceTTL {
		p.note("changed", "setting", "presence_ttl")
	}
	p.Config = NewConfig(spec)
	if err := p.proposePeople(c); err != nil {
		return nil, err
	}
	if err := p.proposeRules(c); err != nil {
		return nil, err
	}
	return p, p.checkSizes(file)
}

func (p *Proposal) note(action, kind, id string) {
	p.Changes = append(p.Changes, engine.Change{Action: action, Kind: kind, ID: id})
}

func (p *Proposal) proposePeople(c engine.Apply) (err error) {
	if len(c.File.People) > engine.MaxPeople {
		return tooManyPeople(len(c.File.People))
	}
	if p.gone, err = removals("person", c.Remove.People, p.people); err != nil {
		return err
	}
	count, inFile := len(p.people), map[string]bool{}
	for i, patch := range c.File.People {
		id, err := claimID(patch.ID, inFile)
		if err != nil {
			return engine.Within(at("people", i), err)
		}
		before, known := NewProfile(id), p.people[engine.Fold(id)]
		if known != nil {
			before = *known
		}
		profile, err := p.MergeProfile(before, patch)
		if err != nil {
			return engine.Within(at("people", i), err)
		}
		switch profile = p.old.keepRetiredSkills(before, profile); {
		case p.gone[engine.Fold(id)]:
			continue
		case known == nil:
			count++
			p.note("added", "person", id)
		case !reflect.DeepEqual(before, profile):
			p.note("changed", "person", known.ID)
		}
		p.edited[engine.Fold(id)], p.Edits = len(p.Edits), append(p.Edits, Edit{profile, patch.Presence.Given})
	}
	if c.Prune || len(p.gone) > 0 {
		for _, key := range slices.Sorted(maps.Keys(p.people)) {
			if p.gone[key] || c.Prune && !inFile[key] {
				p.gone[key], p.Removed = true, append(p.Removed, key)
				p.note("removed", "person", p.people[key].ID)
			}
		}
	}
	if count -= len(p.Removed); count > engine.MaxPeople {
		return tooManyPeople(count)
	}
	return nil
}

// Profile returns a person as the file would leave them.
func (p *Proposal) Profile(id string) (engine.Profile, bool) {
	if i, ok := p.edited[engine.Fold(id)]; ok {
		return p.Edits[i].Profile, true
	}
	if person := p.people[engine.Fold(id)]; person != nil && !p.gone[engine.Fold(id)] {
		return *person, true
	}
	return engine.Profile{}, false
}

func (p *Proposal) personID(field, id string) (string, error) {
	if profile, ok := p.Profile(id); ok {
		return profile.ID, nil
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(p.edited)), maps.Keys(p.people))
	return "", engine.Unknown(field, "person", id, slices.Values(slices.DeleteFunc(known, func(key string) bool { return p.gone[key] })))
}

func (p *Proposal) proposeRules(c engine.Apply) error {
	before := p.old.Spec.Rules
	rules, err := section[engine.Rule]{"rules", "rule", func(r *engine.Rule) *string { return &r.ID }, p.checkRule}.
		merge(p, before, c.File.Rules, c.Remove.Rules, c.Prune)
	if err != nil {
		return err
	}
	if len(rules) > engine.MaxRules {
		return tooManyRules(len(rules))
	}
	// The rules that the file does not list have to hold in the new workspace too.
	for i, r := range rules {
		if rules[i], err = p.checkRule(p.withoutLostOrder(r), r); err != nil {
			return engine.Errorf(engine.Conflict, "", "this would break rule %q, so change or remove that rule first or in the same file: %v", r.ID, err)
		}
		if !reflect.DeepEqual(rules[i], r) {
			p.note("changed", "rule", r.ID)
		}
		if len(rules[i].Order) < len(r.Order) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("rule %q sorted by a field that this removes, and no longer does", r.ID))
		}
	}
	p.Spec.Rules = orderRules(rules, before, c.File.Rules)

	was, last := positions(before), map[string]int{}
	for _, r := range p.Spec.Rules {
		if old, ok := was[engine.Fold(r.ID)]; ok && old.space == engine.Fold(r.Space) && last[engine.Fold(r.Space)] >= 0 {
			if old.index < last[engine.Fold(r.Space)] {
				p.note("reordered", "space", r.Space)
				last[engine.Fold(r.Space)] = -1
			} else {
				last[engine.Fold(r.Space)] = old.index
			}
		}
	}
	return nil
}

func tooManyRules(n int) error {
	return engine.Errorf(engine.TooLarge, "rules", "would come to %d; the limit is 1,000 rules in a workspace", n)
}

func tooManyPeople(n int) error {
	return engine.Errorf(engine.TooLarge, "people", "would come to %d; the limit is 50,000 people in a workspace", n)
}

// orderRules sorts rules by space. A space keeps its order, with newcomers at its end, unless the
// file lists all its rules.
func orderRules(rules, before, listed []engine.Rule) []engine.Rule {
	was, inFile := positions(before), positions(listed)
	partial := map[string]bool{}
	for _, r := range rules {
		if _, ok := inFile[engine.Fold(r.ID)]; !ok {
			partial[engine.Fold(r.Space)] = true
		}
	}
	rank := func(r engine.Rule) int {
		if old, ok := was[engine.Fold(r.ID)]; ok && partial[old.space] && old.space == engine.Fold(r.Space) {
			return old.index
		}
		return len(before) + inFile[engine.Fold(r.ID)].index
	}
	slices.SortFunc(rules, func(a, b engine.Rule) int {
		return cmp.Or(cmp.Compare(engine.Fold(a.Space), engine.Fold(b.Space)), cmp.Compare(rank(a), rank(b)))
	})
	return rules
}

type position struct {
	space string
	index int
}

func positions(rules []engine.Rule) map[string]position {
	byID := map[string]position{}
	for i, r := range rules {
		byID[engine.Fold(r.ID)] = position{engine.Fold(r.Space), i}
	}
	return byID
}
