package api

import (
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func listStages(c *call, _, _ none) (client.Stages, error) {
	refs, err := readItem(c, c.ref(""), func(b *scheduler.Board) (refs []engine.Ref, err error) {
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
		return client.Stages{}, err
	}
	return client.Stages{}, l.finish("", nil)
}
