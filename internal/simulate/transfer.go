package simulate

import (
	"fmt"

	"github.com/allot/allot/engine"
)

// transfer passes an item on as its holder did in the record, unless it is there already.
func (r *run) transfer(s *step, pb *playback) {
	item, _ := r.board.Item(pb.ref)
	cmd := engine.Transfer{Ref: pb.ref, To: s.assignee}
	if s.changes != nil {
		cmd.Group = s.changes.Group.Value
	}
	there := func(wanted string, now engine.Name) bool {
		return wanted != "" && engine.Fold(wanted) == engine.Fold(string(now))
	}
	switch {
	case !pb.open || there(cmd.To, item.Assignee) || there(cmd.Group, item.Group):
		r.apply(nil)
	case pb.held():
		r.apply(cmd)
	case cmd.Group != "": // nobody has it in this run, but it still belongs in the other group
		r.apply(engine.Update{Ticket: engine.Ticket{ID: pb.ref.Ticket, Group: s.changes.Group}})
	default:
		r.apply(nil)
	}
}

// keptNotes explains the transfers that the colleague could not take. They are no fault of the workspace,
// since in this run the holder would have chosen someone else.
func (t *tally) keptNotes() []string {
	if t.kept == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In %d of the recorded transfers the colleague could not take the item in this run, so its holder kept it.", t.kept)}
}
