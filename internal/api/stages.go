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
	if err != nil {
		return client.Stages{}, err
	}
	return client.Stages{}, c.newList("stages").finishWithItems(refs, "", nil)
}
