package api

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/wire"
)

func listQueues(c *call, _, _ none) (wire.Queues, error) {
	return read(c, func(b *engine.Board) (wire.Queues, error) { return wire.Queues{Queues: b.Queues()}, nil })
}

func getQueue(c *call, page wire.Page, _ none) (wire.Items, error) {
	return c.items(func(b *engine.Board) (refs []engine.Ref, total int, err error) {
		for _, queue := range b.Queues() {
			if engine.Fold(queue.Rule) == engine.Fold(c.id) {
				total = queue.Waiting
			}
		}
		refs, err = b.Waiting(c.id, page.Offset, page.Limit)
		return refs, total, err
	})
}

func unrouted(c *call, page wire.Page, _ none) (wire.Items, error) {
	return c.items(func(b *engine.Board) ([]engine.Ref, int, error) {
		all := b.Unrouted()
		return cut(all, page), len(all), nil
	})
}

func stranded(c *call, page wire.Page, _ none) (wire.StrandedItems, error) {
	return read(c, func(b *engine.Board) (wire.StrandedItems, error) {
		all := b.Stranded()
		return wire.StrandedItems{Stranded: cut(all, page), Total: len(all)}, nil
	})
}

func stats(c *call, _, _ none) (wire.Stats, error) {
	seq, err := c.config.Store.LastSeq(c.ctx(), c.caller.Workspace)
	if err != nil {
		return wire.Stats{}, err
	}
	return read(c, func(b *engine.Board) (wire.Stats, error) {
		sum := wire.Stats{Totals: b.Totals(), Presence: map[string]int{}, Reasons: map[string]int{}, Seq: seq}
		for person := range b.People() {
			if !person.Active {
				continue
			}
			sum.People++
			sum.Presence[string(person.Presence)]++
			if person.Ready {
				sum.Ready++
			}
		}
		for _, queue := range b.Queues() {
			for reason, count := range queue.Reasons {
				sum.Reasons[reason] += count
			}
			if !queue.Oldest.IsZero() && (sum.Oldest.IsZero() || queue.Oldest.Before(sum.Oldest)) {
				sum.Oldest = queue.Oldest
			}
		}
		return sum, nil
	})
}

// items answers with the whole items for the page of refs that list finds.
func (c *call) items(list func(*engine.Board) (page []engine.Ref, total int, err error)) (answer wire.Items, err error) {
	refs, err := read(c, func(b *engine.Board) (refs []engine.Ref, err error) {
		refs, answer.Total, err = list(b)
		return refs, err
	})
	l := c.newList("items")
	if err == nil {
		err = l.addAllItems(refs)
	}
	if err != nil {
		return answer, err
	}
	return answer, l.finish("total", answer.Total)
}

func cut[T any](all []T, page wire.Page) []T {
	return all[min(page.Offset, len(all)):min(page.Offset+page.Limit, len(all))]
}
