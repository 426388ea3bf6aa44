package scheduler

import (
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// Under pull, a notify without a delay waits until nobody could pull the item. People bring that about and the item
// does not change, so it takes the census to notice.

// untold returns the laneKey's untold for an item. Mail that is held, or has a delay, has a deadline instead.
func untold(notifier *rule, it *item) string {
	x := it.peek()
	if notifier == nil || notifier.NotifyAfter > 0 || x.MailHeldUntil != 0 {
		return ""
	}
	return strings.Join(filtered(notifier.Notify, func(id string) bool { return !slices.Contains(x.Told, id) }), "\n")
}

// queueUnpullable has the items announced that nobody could pull, if someone is still to be told.
func (b *Board) queueUnpullable() {
	owesMail := func(c *cohort) bool { return slices.ContainsFunc(lines(c.untold), b.isActive) }
	for _, r := range b.rules {
		if r.withUntold == 0 {
			continue
		}
		for _, c := range b.censusOf(r, forDecisions, owesMail).cohorts {
			if c.reason == engine.ReasonAwaitingPull || !owesMail(c) {
				continue
			}
			for _, h := range c.heads.Values() {
				for _, it := range h.lane.items.Values() {
					b.queueAnnouncement(it)
				}
			}
		}
	}
}
