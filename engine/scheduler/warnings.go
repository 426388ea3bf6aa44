package scheduler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// warningList has each text once, with all that it was said about.
type warningList struct {
	all      []engine.Warning
	position map[string]int // by text
	said     map[warned]bool
}

type warned struct {
	text    string
	subject engine.Subject
}

func newWarningList() *warningList {
	return &warningList{position: map[string]int{}, said: map[warned]bool{}}
}

type warner func(format string, args ...any)

// about returns the function that adds a warning about things of one kind.
func (l *warningList) about(kind string, ids ...string) warner {
	return func(format string, args ...any) {
		text := fmt.Sprintf(format, args...)
		if _, known := l.position[text]; !known {
			l.position[text], l.all = len(l.all), append(l.all, engine.Warning{Text: text})
		}
		warning := &l.all[l.position[text]]
		for _, id := range ids {
			if subject := (engine.Subject{Kind: kind, ID: id}); !l.said[warned{text, subject}] {
				warning.About, l.said[warned{text, subject}] = append(warning.About, subject), true
			}
		}
	}
}

// Warnings lists what is legal in the workspace but likely wrong.
func (b *Board) Warnings() []engine.Warning {
	list := newWarningList()
	for _, t := range b.Spec.Types {
		for _, stage := range t.Stages {
			b.warnOfStage(t, stage, list)
		}
	}
	for _, r := range b.rules {
		b.warnOfPeople(r, list.about("rule", r.ID))
		b.warnOfFields(r, list.about("rule", r.ID))
	}
	for _, s := range b.slas {
		for _, id := range s.Notify {
			if !b.isActive(id) {
				list.about("sla", s.ID)("SLA %q notifies %s, who is not active and so gets no mail", s.ID, id)
			}
		}
	}
	b.warnOfOverlaps(list)
	b.warnOfOwnCaps(list)
	b.warnOfAddresses(list)
	b.warnOfAccounts(list)
	return list.all
}

func (b *Board) warnOfStage(t engine.Type, stage string, list *warningList) {
	var rules []string
	escalated := false
	for _, r := range b.rules {
		if engine.Fold(r.Stage) == engine.Fold(stage) && slices.Contains(r.TypeIDs(), t.ID) {
			rules, escalated = append(rules, r.ID), escalated || len(r.Notify) > 0 || r.Fallback != nil
		}
	}
	if len(rules) == 0 {
		list.about("type", t.ID)("stage %q of type %q has no rule, so it is never assigned automatically", stage, t.ID)
	} else if !escalated {
		list.about("rule", rules...)("stage %q of type %q has neither notify nor fallback, so it waits unnoticed when nobody can take it", stage, t.ID)
	}
}

func (b *Board) warnOfPeople(r *rule, warn warner) {
	if r.Role != "" && isEmpty(b.roles[engine.Fold(r.Role)]) {
		warn("rule %q needs the role %q, which nobody holds", r.ID, r.Role)
	}
	for _, id := range r.Notify {
		if !b.isActive(id) {
			warn("rule %q notifies %s, who is not active and so gets no mail", r.ID, id)
		}
	}
	if r.limit > 0 {
		return
	}
	people := b.allActive()
	r.pool.keep(people, "")
	people.InPlaceDifference(&r.excluded)
	if r.Role != "" {
		people.InPlaceIntersection(setOf(b.roles, engine.Fold(r.Role)))
	}
	for _, p := range b.inOrder() {
		if p.MaxActive == 0 && r.capFor(p) == 0 && people.Test(p.bit) {
			warn("under rule %q, %s has no cap; set max_active on the rule or on each of its people", r.ID, p.ID)
			return
		}
	}
}

// warnOfOwnCaps names the first few people whose max_active is more than all their rules can give them.
func (b *Board) warnOfOwnCaps(list *warningList) {
	const most = 10
	found := 0
	for _, p := range b.inOrder() {
		reachable := 0
		for i := 0; i < len(b.rules) && reachable < p.MaxActive; i++ {
			if r := b.rules[i]; r.mayServe(p) {
				reachable += r.load.capOf(p)
			}
		}
		if reachable == 0 || reachable >= p.MaxActive {
			continue
		}
		if found++; found <= most {
			list.about("person", p.ID)("%s has max_active %d, but their rules give them at most %d at a time; raise that with caps", p.ID, p.MaxActive, reachable)
		}
	}
	if found > most {
		list.about("person")("%d more people have a max_active above what their rules give them", found-most)
	}
}

func isEmpty(set *bitset.BitSet) bool { return set == nil || set.None() }

func (b *Board) warnOfFields(r *rule, warn warner) {
	for _, typeID := range r.TypeIDs() {
		t := b.types[engine.Fold(typeID)]
		for _, id := range r.SkillIDs() {
			if field := t.Field(id); field != nil {
				unheld := slices.DeleteFunc(slices.Clone(field.Options), func(option string) bool {
					return !isEmpty(b.skills[skill{engine.Fold(id), engine.Fold(option), 1}])
				})
				if len(unheld) > 0 {
					warn("nobody holds these options of %q, so work that needs them waits: %s", field.ID, show.Clip(strings.Join(unheld, ", ")))
				}
			}
		}
		for _, entry := range r.Order {
			switch field := t.Field(entry.By); {
			case field == nil && entry.By != engine.ByPriority && (entry.By != engine.ByDueAt || r.dueField):
				warn("rule %q sorts by %q, which type %q does not have", r.ID, entry.By, t.ID)
			case field != nil && entry.Direction == "" && (field.Kind == engine.FieldDate || field.Kind == engine.FieldTimestamp):
				warn("rule %q sorts the date %q latest first; set direction to asc for the earliest first, or to desc to keep this", r.ID, entry.By)
			}
		}
	}
}

// warnOfOverlaps names, for each rule, the first rule of another space that covers the same work.
func (b *Board) warnOfOverlaps(list *warningList) {
	shares := func(a, b []string) bool {
		return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
	}
	for i, r := range b.rules {
		for _, earlier := range b.rules[:i] {
			if engine.Fold(earlier.Space) == engine.Fold(r.Space) {
				break
			}
			narrowed := len(earlier.When)+len(earlier.Unless) > 0 // and so meant to leave some work to later rules
			if !narrowed && earlier.Stage == r.Stage && shares(earlier.Groups, r.Groups) && shares(earlier.Statuses, r.Statuses) && shares(earlier.TypeIDs(), r.TypeIDs()) {
				list.about("rule", earlier.ID, r.ID)("rule %q in space %q and rule %q in space %q cover the same work; %q is tried first", earlier.ID, earlier.Space, r.ID, r.Space, earlier.ID)
				break
			}
		}
	}
}
