package scheduler

import (
	"slices"
	"strings"

	"github.com/allot/allot/engine/validate"
)

func fourEyesFilter(b *Board, l *lane, f *filter) { b.requireNotAmong(l, f, l.earlierHolders) }

// earlierHolders lists who held the stages that the rule names, in the form of laneKey. Keys have
// to match, unless one of the two stages has none.
func earlierHolders(r *rule, it *item) string {
	if len(r.NotHolderOf) == 0 {
		return ""
	}
	var ids []string
	_, ownKey, _ := strings.Cut(it.stage, ":")
	for stage, holders := range it.ticket.peek().Holders {
		name, key, _ := strings.Cut(stage, ":")
		if _, named := validate.Spelling(name, r.NotHolderOf); named && (key == ownKey || key == "" || ownKey == "") {
			ids = append(ids, holders...)
		}
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), "\n")
}

// noteStageHolder keeps a stage's holders on its ticket, where they outlast the instance.
func (b *Board) noteStageHolder(it *item, p *person) {
	if !it.isStage() {
		return
	}
	x := it.ticket.extra()
	if x.Holders == nil {
		x.Holders = map[string][]string{}
	}
	others := slices.DeleteFunc(x.Holders[it.stage], func(id string) bool { return id == p.ID })
	x.Holders[it.stage] = append(others, p.ID)
	b.save(it.ticket)
	if !b.fourEyes {
		return
	}
	for _, other := range append([]*item{it.ticket}, it.ticket.stages...) {
		if other.WaitingSince != 0 {
			b.review(other)
		}
	}
}
