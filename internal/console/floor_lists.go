package console

import (
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// queue shows all of one rule's queue or, given a reason, all that waits outside the queues for it.
func (v *visit) queue() error {
	if reason := engine.Reason(v.param("reason")); slices.Contains(scheduler.UnqueuedReasons, reason) {
		return v.unqueued(reason)
	}
	var queue engine.Queue
	var page paged[engine.Item]
	var refs []engine.Ref
	var rule engine.Rule
	err := v.readQueues(func(b *scheduler.Board) (err error) {
		if rule, err = ruleEditor.find(b.Config(), v.param("rule")); err != nil {
			return err
		}
		queues := b.Queues()
		queue = queues[slices.IndexFunc(queues, func(q engine.Queue) bool { return q.Rule == rule.ID })]
		page.offset, page.pager = v.window("page", pageSize, queue.Waiting)
		refs, _, err = b.Waiting(rule.ID, page.offset, pageSize)
		return err
	})
	if err != nil {
		return err
	}
	if page.rows, err = v.items(refs); err != nil {
		return err
	}
	return v.render(v.queuePage(rule, queue, page))
}

func (v *visit) unqueued(reason engine.Reason) error {
	var page paged[engine.Item]
	var refs []engine.Ref
	err := v.look(func(b *scheduler.Board) {
		_, page.total = b.Unqueued(reason, 0, 0)
		page.offset, page.pager = v.window("page", pageSize, page.total)
		refs, _ = b.Unqueued(reason, page.offset, pageSize)
	})
	if err != nil {
		return err
	}
	if page.rows, err = v.items(refs); err != nil {
		return err
	}
	return v.render(v.unqueuedPage(reason, page))
}

func (v *visit) stranded() error {
	var page paged[engine.Stranded]
	err := v.look(func(b *scheduler.Board) {
		_, page.total = b.Stranded(0, 0)
		page.offset, page.pager = v.window("page", pageSize, page.total)
		page.rows, _ = b.Stranded(page.offset, pageSize)
	})
	if err != nil {
		return err
	}
	items, err := v.itemsByRef(refsOf(page.rows))
	if err != nil {
		return err
	}
	return v.render(v.strandedPage(page, items))
}

func (v *visit) unrouted() error {
	var page paged[engine.Ref]
	err := v.look(func(b *scheduler.Board) {
		page.offset, page.pager = v.window("page", pageSize, b.Totals().Unrouted)
		page.rows = b.UnroutedPage(page.offset, pageSize)
	})
	if err != nil {
		return err
	}
	items, err := v.items(page.rows)
	if err != nil {
		return err
	}
	return v.render(v.unroutedPage(items, page.pager))
}
