package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/allot/allot/engine"
)

// Explain says why an item stands as it does. It changes nothing.
func (b *Board) Explain(ref engine.Ref) (engine.Explanation, error) {
	it, err := b.find(ref)
	if err != nil {
		return engine.Explanation{}, err
	}
	e := engine.Explanation{Item: b.view(it), Rules: []engine.RuleExplanation{}, SLAs: b.explainClocks(it)}
	e.Sentence = e.Item.Reason.Sentence()
	if it.held() {
		e.Sentence = fmt.Sprintf("It is with %s.", cmp.Or(it.Assignee, "agent "+it.Agent))
	}
	if it.Open {
		for i, r := range b.covering(it) {
			e.Rules = append(e.Rules, b.explainRule(r, it, i*len(b.people) < maxVerdicts))
		}
		for _, r := range b.candidates(it).rules {
			if criteria := r.criteria[it.ticket.Type]; !criteria.hold(it) {
				e.Unmet = append(e.Unmet, engine.UnmetRule{Rule: r.ID, Says: criteria.whyNot(it)})
			}
		}
	}
	if it.total == totalInStages {
		e.Sentence = "Its work is in its open stages. " + e.Sentence
	}
	if e.Item.Reason == engine.ReasonNoRule && len(e.Unmet) > 0 {
		e.Sentence += fmt.Sprintf(" Rule %s would, but %s.", e.Unmet[0].Rule, e.Unmet[0].Says)
	}
	return e, nil
}

// maxVerdicts bounds an explanation, which could otherwise hold 50,000 people for each of 1,000 rules.
const maxVerdicts = 200_000

func (b *Board) explainRule(r *rule, it *item, withPeople bool) engine.RuleExplanation {
	trial := b.trialPlace(r, it)
	_, funnel := b.runFilters(trial, nil)
	e := engine.RuleExplanation{Rule: r.ID, Space: r.Space, Pick: r.pick, Waiting: r.items.Len(), Funnel: funnel.String()}
	if withPeople {
		e.People = b.verdicts(trial, it)
	}
	for _, s := range funnel {
		step := engine.Step{Filter: s.predicate.filter.name, Removed: s.removed, Left: s.left}
		if s.removed > 0 {
			step.Says = fmt.Sprintf("%d %s", s.removed, s.predicate.says(s.removed))
		}
		// These filters run whatever keys the rule has, so they show only when they matter.
		unasked := step.Filter == "reserved" || step.Filter == "roster" && r.Roster == "" || step.Filter == "wrap_up" && r.WrapUp == 0
		if s.removed > 0 || !unasked {
			e.Filters = append(e.Filters, step)
		}
	}
	if it.WaitingSince != 0 && !b.waited(it, r.hours, r.After) {
		e.From = it.WaitingSince.addOpen(r.hours, r.After).Time()
	}
	if slices.ContainsFunc(it.places, func(p place) bool { return p.lane.rule == r }) {
		e.Place = 1 + r.ahead(trial.key)
	}
	return e
}

// verdicts lists everyone: first those who pass, in the order of the pick, then the rest, by the latest filter
// first.
func (b *Board) verdicts(trial place, it *item) []engine.Verdict {
	l := trial.lane
	removedBy := map[*predicate][]*person{}
	for _, p := range b.inOrder() {
		failed := l.failed(p, trial.key, anyClass)
		removedBy[failed] = append(removedBy[failed], p)
	}
	left, merit := removedBy[nil], b.merit(l)
	slices.SortFunc(left, func(p, q *person) int { return cmp.Or(merit(p, q), byTurn(p, q)) })
	if len(left) > 0 {
		passing, _ := b.runFilters(trial, nil)
		i := slices.Index(left, b.pick(l, it, passing).person)
		left = slices.Concat(left[i:i+1], left[:i], left[i+1:])
	}
	verdicts := make([]engine.Verdict, 0, len(b.people))
	add := func(people []*person, filter, says string) {
		for _, p := range people {
			verdicts = append(verdicts, engine.Verdict{Person: p.ID, Filter: filter, Says: says, Load: l.rule.load.of(p), Cap: l.rule.capFor(p)})
		}
	}
	add(left, "", "")
	for i, pred := range slices.Backward(l.filters()) {
		add(removedBy[&l.predicates[i]], pred.filter.name, pred.says(1))
	}
	return verdicts
}
