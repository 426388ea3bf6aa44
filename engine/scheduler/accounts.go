package scheduler

import (
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// alias is a person's login in a connector's tracker or, without a connector, their mail address. Both are folded.
type alias struct{ connector, name string }

func (p *person) eachAlias(yield func(alias) bool) {
	for connector, login := range p.Accounts {
		if !yield(alias{connector, engine.Fold(login)}) {
			return
		}
	}
	if p.Email != "" {
		yield(alias{name: engine.Fold(p.Email)})
	}
}

// markAliases adds the person to the index of aliases, or takes them out. Each list is in order of id.
func (x *personIndex) markAliases(p *person, in bool) {
	for name := range p.eachAlias {
		people := slices.DeleteFunc(x.aliases[name], func(other *person) bool { return other == p })
		if in {
			at, _ := slices.BinarySearchFunc(people, p, func(a, b *person) int { return strings.Compare(a.key, b.key) })
			people = slices.Insert(people, at, p)
		}
		if x.aliases[name] = people; len(people) == 0 {
			delete(x.aliases, name)
		}
	}
}

// PersonWith finds the person who has an account in a connector's tracker: by their accounts, then by an id equal to
// the login, then by mail address. The last two pass over someone whose accounts name another login.
func (b *Board) PersonWith(connector, login, email string) (id string) {
	connector = engine.Fold(connector)
	if named := b.aliases[alias{connector, engine.Fold(login)}]; len(named) > 0 {
		return named[0].ID
	}
	for _, p := range append([]*person{b.people[engine.Fold(login)]}, b.aliases[alias{name: engine.Fold(email)}]...) {
		if p != nil && p.Accounts[connector] == "" {
			return p.ID
		}
	}
	return ""
}

// warnOfAccounts names the first person whose accounts have an unknown connector, and the first two who share a login.
func (b *Board) warnOfAccounts(list *warningList) {
	unknown, shared := false, false
	for _, p := range filtered(b.inOrder(), func(p *person) bool { return len(p.Accounts) > 0 }) {
		for _, connector := range slices.Sorted(maps.Keys(p.Accounts)) {
			if _, known := b.Spec.Connector(connector); !known && !unknown {
				unknown = true
				list.about("person", p.ID)("%s has an account in %q, which is not a connector", p.ID, connector)
			}
			if people := b.aliases[alias{connector, engine.Fold(p.Accounts[connector])}]; len(people) > 1 && !shared {
				shared = true
				list.about("person", people[0].ID, people[1].ID)("%s and %s both have the account %q in %q; its issues count as %[1]s's", people[0].ID, people[1].ID, p.Accounts[connector], connector)
			}
		}
	}
}
