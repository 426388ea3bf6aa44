package api

import (
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func listQueues(c *call, _, _ none) (client.Queues, error) {
	return readQueues(c, func(b *scheduler.Board) client.Queues { return client.Queues{Queues: b.Queues()} })
}

func getQueue(c *call, page client.Page, _ none) (client.Items, error) {
	return c.items(func(b *scheduler.Board) ([]engine.Ref, int, error) { return b.Waiting(c.id, page.Offset, page.Limit) })
}

func unrouted(c *call, page client.Page, _ none) (client.Items, error) {
	return c.items(func(b *scheduler.Board) ([]engine.Ref, int, error) {
		return b.UnroutedPage(page.Offset, page.Limit), b.Totals().Unrouted, nil
	})
}

func due(c *call, page client.Page, _ none) (client.Items, error) {
	return c.items(func(b *scheduler.Board) ([]engine.Ref, int, error) {
		refs, total := b.Due(page.Offset, page.Limit)
		return refs, total, nil
	})
}

func stranded(c *call, page client.Page, _ none) (client.StrandedItems, error) {
	return read(c, func(b *scheduler.Board) (client.StrandedItems, error) {
		items, total := b.Stranded(page.Offset, page.Limit)
		return client.StrandedItems{Stranded: items, Total: total}, nil
	})
}

func stats(c *call, _, _ none) (client.Stats, error) {
	seq, err := c.config.Store.LastSeq(c.ctx(), c.caller.Workspace)
	if err != nil {
		return client.Stats{}, err
	}
	return readQueues(c, func(b *scheduler.Board) client.Stats {
		waiting := b.Backlog(b.Queues())
		sum := client.Stats{Totals: b.Totals(), Reasons: waiting.Reasons, Oldest: waiting.Oldest, Seq: seq}
		sum.People, sum.Ready, sum.Presence = b.Headcount()
		return sum
	})
}

// readQueues is read for a look that sums up the queues.
func readQueues[T any](c *call, look func(*scheduler.Board) T) (found T, err error) {
	if err := c.reserve(0); err != nil {
		return found, err
	}
	err = c.config.Dispatcher.ReadQueues(c.ctx(), c.caller.Workspace, func(b *scheduler.Board) error {
		found = look(b)
		return nil
	})
	return found, err
}

// items answers with the whole items for the page of refs that list finds.
func (c *call) items(list func(*scheduler.Board) (page []engine.Ref, total int, err error)) (answer client.Items, err error) {
	refs, err := read(c, func(b *scheduler.Board) (refs []engine.Ref, err error) {
		refs, answer.Total, err = list(b)
		return refs, err
	})
	if err != nil {
		return answer, err
	}
	return answer, c.newList("items").finishWithItems(refs, "total", answer.Total)
}

func cut[T any](all []T, page client.Page) []T {
	return all[min(page.Offset, len(all)):min(page.Offset+page.Limit, len(all))]
}
