package console

import (
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// harmless reports whether a change is sure to have no consequences, so that it need not be tried on a copy of the
// workspace. It names what is safe: a key that is added later gets a copy until it is listed here.
func harmless(b *scheduler.Board, change engine.Apply) bool {
	config, file := b.Config(), change.File
	// A new or moved rule can take over an offer, or bring held work under a reclaim.
	takesBack := slices.ContainsFunc(slices.Concat(config.Rules, file.Rules), offersOrReclaims)
	for _, rule := range file.Rules {
		old, err := ruleEditor.find(config, rule.ID)
		if isNew := err != nil; takesBack && (isNew || len(file.Rules) > 1) || !isNew && digest(reach(old)) != digest(reach(rule)) {
			return false
		}
	}
	for _, t := range file.Types {
		if !b.KeepsTickets(t) {
			return false
		}
	}
	for _, person := range file.People {
		if held := b.Held(person.ID); len(held) > 0 && (!person.Active.Or(true) || anyOnOffer(b, held)) {
			return false
		}
	}
	rest := change
	rest.File.Rules, rest.File.Types, rest.File.People, rest.File.Groups, rest.File.Webhooks = nil, nil, nil, nil, nil
	rest.File.Agents = agentEditor.existing(config, file.Agents)
	rest.File.Calendars = calendarEditor.existing(config, file.Calendars)
	rest.File.Connectors = connectorEditor.existing(config, file.Connectors)
	return reflect.ValueOf(rest).IsZero()
}

func anyOnOffer(b *scheduler.Board, items []engine.Ref) bool {
	offered, _ := b.Unqueued(engine.ReasonOffered, 0, b.Totals().Waiting)
	return slices.ContainsFunc(offered, func(ref engine.Ref) bool { return slices.Contains(items, ref) })
}

func offersOrReclaims(rule engine.Rule) bool { return rule.Offer > 0 || rule.Reclaim != nil }

// reach returns a rule without the keys that matter only to work that it has yet to hand out.
func reach(r engine.Rule) engine.Rule {
	r.Space, r.Type, r.Types = spaceOf(r), "", r.TypeIDs()
	r.MaxActive, r.Order, r.Pick, r.Prefer = nil, nil, "", nil
	r.Notify, r.NotifyAfter, r.NotifyOn, r.NotifyHolder = nil, 0, "", false
	if !offersOrReclaims(r) {
		r.FromGroups, r.Exclude, r.ExcludeFields, r.Role, r.NotHolderOf = nil, nil, nil, "", nil
		r.Skills, r.Language, r.MinLevel, r.WrapUp, r.Pace = nil, "", 0, 0, nil
		r.Roster, r.RequireReady, r.RequireOnline = "", false, false
	}
	return r
}
