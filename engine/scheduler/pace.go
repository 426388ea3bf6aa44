package scheduler

import "github.com/allot/allot/engine"

func paceFilter(_ *Board, l *lane, f *filter) {
	if l.rule.Pace != nil {
		l.require(f, "", except{&l.rule.paced})
	}
}

// pace counts an assignment or an offer against the rule's pace.
func (b *Board) pace(r *rule, p *person) {
	if r.Pace == nil {
		return
	}
	given := map[string][]Instant{}
	for id, times := range p.Given {
		if other := b.ruleOf[engine.Fold(id)]; other != nil && other.Pace != nil {
			if recent := since(times, b.now.add(-other.Pace.Per)); len(recent) > 0 {
				given[id] = recent
			}
		}
	}
	given[r.ID] = append(given[r.ID], b.now)
	p.Given = given
	b.savePerson(p)
	b.updateStatus(p)
}

// forgetPaces drops what people were given under rules that have no pace now, so that a pace which
// is set again starts from nothing.
func (b *Board) forgetPaces(people []*person) {
	for _, p := range people {
		for id := range p.Given {
			if r := b.ruleOf[engine.Fold(id)]; r == nil || r.Pace == nil {
				delete(p.Given, id)
				b.savePerson(p)
			}
		}
	}
}

// markPaced notes which rules' paces hold the person back now, and returns when the first of them ends.
func (b *Board) markPaced(p *person) Instant {
	for _, r := range p.pacedBy {
		r.paced.Clear(p.bit)
	}
	p.pacedBy = p.pacedBy[:0]
	next := never
	for id, times := range p.Given {
		r := b.ruleOf[engine.Fold(id)]
		if r == nil || r.Pace == nil || len(times) < r.Pace.Count {
			continue
		}
		if until := times[len(times)-r.Pace.Count].add(r.Pace.Per); until > b.now {
			r.paced.Set(p.bit)
			p.pacedBy, next = append(p.pacedBy, r), min(next, until)
		}
	}
	return next
}
