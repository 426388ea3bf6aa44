package simulate

import (
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// The log has only the pulls that got an item. They are right for the queues that the record had, and
// for no others: a pull that found nothing would be lost, and a newcomer would never ask. So any other
// run has people ask as soon as they could take something. That is what the rule does without pull, and
// the engine then finds those moments at no extra cost.

const (
	recordedPullsNote = "Under rules with pull, people ask for work when they did in the record."
	promptPullsNote   = "Under rules with pull, people ask for work as soon as they could take something. Real waits will be longer."
)

func hasPull(ws engine.Workspace) bool {
	return slices.ContainsFunc(ws.Rules, func(rule engine.Rule) bool { return rule.Pull })
}

// askPromptly has people ask for work as soon as they could take something.
func (p *play) askPromptly() {
	if !hasPull(p.setup) {
		return
	}
	p.setup.Rules, p.notes = slices.Clone(p.setup.Rules), append(slices.Clip(p.notes), promptPullsNote)
	for i := range p.setup.Rules {
		p.setup.Rules[i].Pull = false
	}
}

// choosePulls leaves the recorded pulls to give out the work if they fit the variant.
func (r *Recording) choosePulls(p *play, v variant, ofTheTime bool) {
	differs := func(recorded engine.Workspace) bool {
		return !reflect.DeepEqual(routing(recorded), routing(v.workspace))
	}
	switch {
	case ofTheTime && !slices.ContainsFunc(r.inForce, hasPull), !ofTheTime && !hasPull(v.workspace):
	case ofTheTime || !r.partial && !v.movesPulls && !slices.ContainsFunc(r.inForce, differs):
		p.notes = append(slices.Clip(p.notes), recordedPullsNote)
	default:
		p.askPromptly()
	}
}

// routing returns the settings that decide which queues an item stands in, and where: rules, triage,
// and the SLAs if they order or reclaim anything.
func routing(ws engine.Workspace) engine.Workspace {
	ws = silent(engine.Workspace{Types: ws.Types, Rules: ws.Rules, SLAs: ws.SLAs})
	kept := engine.Workspace{Rules: ws.Rules}
	for _, t := range ws.Types {
		if len(t.Triage) > 0 {
			kept.Types = append(kept.Types, engine.Type{ID: t.ID, Triage: t.Triage})
		}
	}
	byDue := slices.ContainsFunc(ws.Rules, func(rule engine.Rule) bool {
		return slices.ContainsFunc(rule.Order, func(entry engine.Order) bool { return entry.By == engine.ByDueAt })
	})
	for _, sla := range ws.SLAs {
		if byDue || sla.Reclaim {
			kept.SLAs = append(kept.SLAs, sla)
		}
	}
	return kept
}

// movesPulls reports whether a draft has pull, and may change who could take what.
func movesPulls(today, draft engine.Workspace) bool {
	deciding := func(ws engine.Workspace) []any {
		return []any{routing(ws), ws.Types, ws.Calendars, ws.Agents, silent(ws).People}
	}
	return hasPull(draft) && !reflect.DeepEqual(deciding(today), deciding(draft))
}
