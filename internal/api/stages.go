package api

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/wire"
)

func activateStage(c *call, _ none, with wire.Activation) (*engine.Item, error) {
	return c.item(engine.Activate{Ticket: engine.Ticket{ID: c.id}, Stage: c.stage, Fields: with.Fields, Input: with.Input})
}

func endStage(cancel bool) func(*call, none, wire.Ending) (*engine.Item, error) {
	return func(c *call, _ none, with wire.Ending) (*engine.Item, error) {
		ref := engine.Ref{Ticket: c.id, Stage: c.stage, Instance: with.Instance}
		return c.item(engine.End{Ref: ref, Cancel: cancel, Output: with.Output})
	}
}

func listStages(c *call, _, _ none) (wire.Stages, error) {
	refs, err := readItem(c, c.ref(""), func(b *engine.Board) (refs []engine.Ref, err error) {
		for _, stage := range b.Stages(c.id) {
			refs = append(refs, stage.Ref())
		}
		_, err = b.Item(c.ref(""))
		return refs, err
	})
	l := c.newList("stages")
	if err == nil {
		err = l.addAllItems(refs)
	}
	if err != nil {
		return wire.Stages{}, err
	}
	return wire.Stages{}, l.finish("", nil)
}
