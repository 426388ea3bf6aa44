package scheduler

import (
	"iter"
	"maps"
	"sort"

	"github.com/allot/allot/engine"
)

// person finds someone whom a field of the input names. An unknown id is refused as invalid.
func (b *Board) person(field, id string) (*person, error) {
	if p := b.people[engine.Fold(id)]; p != nil {
		return p, nil
	}
	return nil, b.Unknown(field, "person", id, maps.Keys(b.people))
}

// findPerson finds the person whom a command is about. An unknown id is refused as not found.
func (b *Board) findPerson(id string) (*person, error) {
	p, err := b.person("", id)
	if err != nil {
		return nil, engine.Errorf(engine.NotFound, "", "%v", err)
	}
	return p, nil
}

// Person returns one person.
func (b *Board) Person(id string) (engine.PersonView, error) {
	p, err := b.findPerson(id)
	if err != nil {
		return engine.PersonView{}, err
	}
	return b.viewPerson(p), nil
}

// Headcount counts the active people, those of them who are ready, and those with each presence that anyone has.
func (b *Board) Headcount() (active, ready int, byPresence map[string]int) {
	byPresence = map[string]int{}
	for presence, people := range b.byPresence {
		if people.Any() {
			byPresence[string(presence)] = int(people.Count())
		}
	}
	return int(b.active.Count()), int(b.active.IntersectionCardinality(&b.ready)), byPresence
}

// People yields everyone in order of id.
func (b *Board) People() iter.Seq[engine.PersonView] { return b.PeopleAfter("") }

// PeopleAfter is People without those up to an id, which need not be anyone's.
func (b *Board) PeopleAfter(id string) iter.Seq[engine.PersonView] {
	return func(yield func(engine.PersonView) bool) {
		people, after := b.inOrder(), engine.Fold(id)
		for _, p := range people[sort.Search(len(people), func(i int) bool { return people[i].key > after }):] {
			if !yield(b.viewPerson(p)) {
				return
			}
		}
	}
}

func (b *Board) viewPerson(p *person) engine.PersonView {
	return engine.PersonView{Profile: p.Profile, Load: b.load.of(p), OnShift: p.duty.OnShift, OffDuty: p.duty.Off, OnHoliday: p.duty.Holiday}
}

func (b *Board) answerWithPerson(p *person) answer {
	return func() Result { return Result{Result: engine.Result{Person: new(b.viewPerson(p))}} }
}

// Held returns the open items that a person holds or is offered, oldest first.
func (b *Board) Held(person string) []engine.Ref {
	if p := b.people[engine.Fold(person)]; p != nil {
		return refs(p.items())
	}
	return nil
}

// Loads returns a person's load under each rule that draws on them or under which they hold work.
func (b *Board) Loads(person string) []RuleLoad {
	p := b.people[engine.Fold(person)]
	if p == nil {
		return nil
	}
	var loads []RuleLoad
	for _, r := range b.rules {
		if load := r.load.of(p); r.mayServe(p) || load > 0 {
			loads = append(loads, RuleLoad{Rule: r.ID, Load: load, Cap: r.capFor(p)})
		}
	}
	return loads
}

// RuleLoad is a person's load under one rule.
type RuleLoad struct {
	Rule string `json:"rule"`
	Load int    `json:"load"`
	Cap  int    `json:"cap,omitzero"`
}
