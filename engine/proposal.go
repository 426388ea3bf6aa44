package engine

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// proposal is the workspace as a checked file would leave it. Nothing on the board has changed yet.
type proposal struct {
	*config
	board   *Board
	edits   []edit
	edited  map[string]int // by folded id, an index into edits
	removed []*person
	gone    map[string]bool
	changes []Change
	// warnings are about the file's side effects, which the workspace will not show afterwards.
	warnings []string
}

type edit struct {
	Profile
	statesPresence bool
}

func (b *Board) propose(c Apply) (*proposal, error) {
	p := &proposal{board: b, edited: map[string]int{}, gone: map[string]bool{}}
	file, old := c.File, b.spec
	if len(file.Rules) > MaxRules {
		return nil, tooManyRules(len(file.Rules))
	}
	var spec Workspace
	var errs [5]error
	spec.Groups, errs[0] = section[string]{"groups", "group", func(id *string) *string { return id }, func(id, _ string) (string, error) { return id, nil }}.
		merge(p, old.Groups, slices.Compact(slices.Clone(file.Groups)), c.Remove.Groups, c.Prune)
	spec.Types, errs[1] = section[Type]{"types", "type", func(t *Type) *string { return &t.ID }, checkType}.
		merge(p, old.Types, file.Types, c.Remove.Types, c.Prune)
	spec.Agents, errs[2] = section[Agent]{"agents", "agent", func(a *Agent) *string { return &a.ID }, checkAgent}.
		merge(p, old.Agents, file.Agents, c.Remove.Agents, c.Prune)
	spec.Webhooks, errs[3] = section[Webhook]{"webhooks", "webhook", func(w *Webhook) *string { return &w.ID }, checkWebhook}.
		merge(p, old.Webhooks, file.Webhooks, c.Remove.Webhooks, c.Prune)
	errs[4] = checkDurations(file.durations())
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	if ttl := file.PresenceTTL.Or(old.PresenceTTL.Value); ttl > 0 && (file.PresenceTTL.Given || !c.Prune) {
		spec.PresenceTTL = Set(ttl)
	}
	if spec.PresenceTTL != old.PresenceTTL {
		p.note("changed", "setting", "presence_ttl")
	}
	p.config = newConfig(spec)
	if err := p.proposePeople(c); err != nil {
		return nil, err
	}
	return p, p.proposeRules(c)
}

func (p *proposal) note(action, kind, id string) {
	p.changes = append(p.changes, Change{Action: action, Kind: kind, ID: id})
}

func (p *proposal) proposePeople(c Apply) (err error) {
	if len(c.File.People) > MaxPeople {
		return tooManyPeople(len(c.File.People))
	}
	if p.gone, err = removals("person", c.Remove.People, p.board.people); err != nil {
		return err
	}
	count, inFile := len(p.board.people), map[string]bool{}
	for i, patch := range c.File.People {
		id, err := claimID(patch.ID, inFile)
		if err != nil {
			return within(at("people", i), err)
		}
		before, known := newProfile(id), p.board.people[Fold(id)]
		if known != nil {
			before = known.Profile
		}
		profile, err := p.mergeProfile(before, patch)
		if err != nil {
			return within(at("people", i), err)
		}
		switch profile = p.board.keepRetiredSkills(before, profile); {
		case p.gone[Fold(id)]:
			continue
		case known == nil:
			count++
			p.note("added", "person", id)
		case !reflect.DeepEqual(before, profile):
			p.note("changed", "person", known.ID)
		}
		p.edited[Fold(id)], p.edits = len(p.edits), append(p.edits, edit{profile, patch.Presence.Given})
	}
	if c.Prune || len(p.gone) > 0 {
		for _, person := range p.board.inOrder() {
			if p.gone[person.key] || c.Prune && !inFile[person.key] {
				p.gone[person.key], p.removed = true, append(p.removed, person)
				p.note("removed", "person", person.ID)
			}
		}
	}
	if count -= len(p.removed); count > MaxPeople {
		return tooManyPeople(count)
	}
	return nil
}

// profile returns a person as the file would leave them.
func (p *proposal) profile(id string) (Profile, bool) {
	if i, ok := p.edited[Fold(id)]; ok {
		return p.edits[i].Profile, true
	}
	if person := p.board.people[Fold(id)]; person != nil && !p.gone[person.key] {
		return person.Profile, true
	}
	return Profile{}, false
}

func (p *proposal) personID(field, id string) (string, error) {
	if profile, ok := p.profile(id); ok {
		return profile.ID, nil
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(p.edited)), maps.Keys(p.board.people))
	return "", unknown(field, "person", id, slices.Values(slices.DeleteFunc(known, func(key string) bool { return p.gone[key] })))
}

func (p *proposal) proposeRules(c Apply) error {
	before := p.board.spec.Rules
	rules, err := section[Rule]{"rules", "rule", func(r *Rule) *string { return &r.ID }, p.checkRule}.
		merge(p, before, c.File.Rules, c.Remove.Rules, c.Prune)
	if err != nil {
		return err
	}
	if len(rules) > MaxRules {
		return tooManyRules(len(rules))
	}
	// The rules that the file does not list have to hold in the new workspace too.
	for i, r := range rules {
		if rules[i], err = p.checkRule(p.withoutLostOrder(r), r); err != nil {
			return Errorf(Conflict, "", "this would break rule %q, so change or remove that rule first or in the same file: %v", r.ID, err)
		}
		if !reflect.DeepEqual(rules[i], r) {
			p.note("changed", "rule", r.ID)
		}
		if len(rules[i].Order) < len(r.Order) {
			p.warnings = append(p.warnings, fmt.Sprintf("rule %q sorted by a field that this removes, and no longer does", r.ID))
		}
	}
	p.spec.Rules = orderRules(rules, before, c.File.Rules)

	last := map[string]int{}
	for _, r := range p.spec.Rules {
		if old := p.board.ruleOf[Fold(r.ID)]; old != nil && Fold(old.Space) == Fold(r.Space) && last[Fold(r.Space)] >= 0 {
			if old.index < last[Fold(r.Space)] {
				p.note("reordered", "space", r.Space)
				last[Fold(r.Space)] = -1
			} else {
				last[Fold(r.Space)] = old.index
			}
		}
	}
	return nil
}

func tooManyRules(n int) error {
	return Errorf(TooLarge, "rules", "would come to %d; the limit is 1,000 rules in a workspace", n)
}

func tooManyPeople(n int) error {
	return Errorf(TooLarge, "people", "would come to %d; the limit is 50,000 people in a workspace", n)
}
