package scheduler_test

import (
	"reflect"
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// A board keeps what a change of the setup does not affect, so these moves each change only a little of it.

// ruleKeys has the keys of a rule. Those that are valid only together stand together.
var ruleKeys = [][]string{
	{"Groups"}, {"Statuses"}, {"When", "Unless"}, {"After"}, {"Calendar"}, {"FromGroups"}, {"Exclude"}, {"ExcludeFields"}, {"Role"},
	{"Language", "MinLevel", "Pick"}, {"NotHolderOf", "Prefer"}, {"Roster"}, {"RequireReady"}, {"RequireOnline"}, {"MaxActive"}, {"WrapUp"},
	{"Pace"}, {"Order"}, {"Agent"}, {"Offer", "Pull"}, {"Reclaim"}, {"Fallback"}, {"Notify", "NotifyAfter"}, {"NotifyHolder"},
}

// changeRule replaces a whole rule.
func changeRule(m *reference, d dice) engine.Command {
	i := d.IntN(len(m.rules))
	return m.setRule(i, d.rule(m.rules[i].ID, m.people))
}

// changeRuleKey changes one key of a rule.
func changeRuleKey(m *reference, d dice) engine.Command {
	i, keys := d.IntN(len(m.rules)), oneOf(d, ruleKeys...)
	for range 20 {
		r, other := m.rules[i], d.rule(m.rules[i].ID, m.people)
		for _, key := range keys {
			reflect.ValueOf(&r).Elem().FieldByName(key).Set(reflect.ValueOf(other).FieldByName(key))
		}
		if other.Stage == r.Stage && !reflect.DeepEqual(r, m.rules[i]) {
			return m.setRule(i, r)
		}
	}
	return nil
}

func (m *reference) setRule(i int, r engine.Rule) engine.Command {
	m.rules = slices.Clone(m.rules)
	if m.rules[i] = r; !m.prefersCustomers() {
		clear(m.memos)
	}
	if r.Pace == nil {
		for _, p := range m.people {
			delete(p.given, r.ID)
		}
	}
	return engine.Apply{File: engine.Workspace{Rules: []engine.Rule{r}}}
}

func swapRules(m *reference, d dice) engine.Command {
	m.rules = slices.Clone(m.rules)
	i, j := d.IntN(len(m.rules)), d.IntN(len(m.rules))
	m.rules[i], m.rules[j] = m.rules[j], m.rules[i]
	return engine.Apply{File: engine.Workspace{Rules: m.rules}}
}

func changeAgentCap(m *reference, d dice) engine.Command {
	if !d.chance(0.5) {
		return nil
	}
	m.agentCap = 1 + d.IntN(4)
	return engine.Apply{File: engine.Workspace{Agents: agents(m.agentCap)}}
}

// changeTTL sets presence_ttl. If there was none, everyone counts as just seen.
func changeTTL(m *reference, d dice) engine.Command {
	if !d.chance(d.options) {
		return nil
	}
	for _, p := range m.people {
		if m.ttl == 0 {
			p.seen = m.now
		}
	}
	m.ttl = oneOf(d, 0, 20*time.Minute, time.Hour)
	return engine.Apply{File: engine.Workspace{PresenceTTL: engine.Set(engine.Duration(m.ttl))}}
}
