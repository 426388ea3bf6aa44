package simulate

import (
	"slices"

	"github.com/allot/allot/engine"
)

// ReadsTitles reports whether either workspace has a condition on the title. Its recording then
// needs [RecordOptions.Titles].
func (in Input) ReadsTitles() bool {
	return readsTitles(in.Today) || in.Draft != nil && readsTitles(*in.Draft)
}

func readsTitles(ws engine.Workspace) bool {
	var all engine.Conditions
	for _, t := range ws.Types {
		for _, entry := range t.Triage {
			all = append(append(all, entry.When...), entry.Unless...)
		}
	}
	for _, rule := range ws.Rules {
		all = append(append(all, rule.When...), rule.Unless...)
	}
	for _, sla := range ws.SLAs {
		all = append(append(all, sla.When...), sla.Unless...)
	}
	return slices.ContainsFunc(all, func(condition engine.Fields) bool {
		for key := range condition {
			if engine.Fold(key) == engine.KeyTitle {
				return true
			}
		}
		return false
	})
}
