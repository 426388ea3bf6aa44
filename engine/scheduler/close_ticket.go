package scheduler

import (
	"cmp"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// Close gives a ticket a done status. Without a Status it takes the type's first, and leaves a closed ticket as it is.
type Close struct {
	engine.Ref
	Status string `json:"status,omitzero"`
}

func (Close) Name() string { return "close" }
func (Close) Check() error { return nil }

func (b *Board) markDone(c Close) (answer, error) {
	it, err := b.find(engine.Ref{Ticket: c.Ticket})
	if err != nil {
		return nil, err
	}
	if !it.Open && (c.Status == "" || engine.Fold(c.Status) == engine.Fold(it.Status)) {
		return b.answerWith(it), nil
	}
	t := b.types[engine.Fold(it.Type)]
	if t == nil || len(t.Done) == 0 {
		return nil, invalid("status", "the type %q has no done status; list one of its statuses under done", it.Type)
	}
	status, done := validate.Spelling(cmp.Or(c.Status, t.Done[0]), t.Done)
	if !done {
		return nil, invalid("status", "%.100q is not a done status of the type %q; use one of: %s", c.Status, it.Type, strings.Join(t.Done, ", "))
	}
	return b.update(engine.Update{Ticket: engine.Ticket{ID: c.Ticket, Status: engine.Set(status)}})
}
