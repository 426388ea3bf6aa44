package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

type ticketType struct {
	*validate.Type
	// kept lists the fields that rules and SLAs use. Every open item keeps a value for each.
	kept   fieldSet
	triage triage
}

// isExtendedBy reports whether a new version of the type leaves its tickets as they are. It may add statuses, stages
// and fields, and options to the fields that no rule or SLA uses.
func (t *ticketType) isExtendedBy(now engine.Type) bool {
	lostStatus := func(status string) bool {
		return !slices.Contains(now.Statuses, status) || slices.Contains(now.Done, status) != t.IsDone(status) ||
			slices.Contains(now.Parked, status) != slices.Contains(t.Parked, status)
	}
	keptFields := 0
	for _, field := range now.Fields {
		if old := t.Field(field.ID); old != nil && old.Kind == field.Kind &&
			(slices.Equal(field.Options, old.Options) || t.kept.lacks(old.ID) && containsAll(field.Options, old.Options)) {
			keptFields++
		}
	}
	return keptFields == len(t.Fields) && containsAll(now.Stages, t.Stages) && !slices.ContainsFunc(t.Statuses, lostStatus)
}

func containsAll(list, wanted []string) bool {
	has := make(map[string]bool, len(list))
	for _, name := range list {
		has[name] = true
	}
	return !slices.ContainsFunc(wanted, func(name string) bool { return !has[name] })
}

// keptUnder returns the fields to start from under a new version of the type, which may be nil. One that is only
// extended keeps its slots, since its items' bodies are not loaded and could not fill new ones.
func (t *ticketType) keptUnder(now *validate.Type) fieldSet {
	kept := fieldSet{of: now}
	if t != nil && t.isExtendedBy(now.Type) {
		for _, field := range t.kept.used {
			kept.use(field.ID)
		}
	}
	return kept
}

// KeepsTickets reports whether a type is new, or leaves the tickets of its present version as they are.
func (b *Board) KeepsTickets(t engine.Type) bool {
	old := b.types[engine.Fold(t.ID)]
	return old == nil || old.isExtendedBy(t)
}
