package mail

import (
	"context"
	"fmt"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/outbound"
)

// Digest is a due mail about many items, with all that it shows.
type Digest struct {
	To  engine.Profile
	Due scheduler.Digest
	// Items has those of Due.Items that still exist.
	Items map[engine.Ref]engine.Item
}

// topics has, for what a mail can be about, an item's label in a digest and the subjects of a digest of one and of
// many such items.
var topics = map[engine.EventKind]struct{ label, one, many string }{
	"":                      {"Waiting", "issue could not be auto-assigned", "issues could not be auto-assigned"},
	engine.EventAssigned:    {"Assigned to you", "item was assigned to you", "items were assigned to you"},
	engine.EventOffered:     {"Offered to you", "item is offered to you", "items are offered to you"},
	engine.EventSLAWarning:  {"SLA nearly due", "item is nearly due", "items are nearly due"},
	engine.EventSLABreached: {"SLA missed", "item missed an SLA", "items missed an SLA"},
}

// Digest sends one mail in place of many.
func (m *Mailer) Digest(ctx context.Context, from outbound.Origin, d Digest) error {
	c := content{
		Subject: d.subject(), Lead: []string{"You had many mails within a minute, so this one counts the rest."},
		More: d.Due.Count - len(d.Due.Items), Action: "Open Allot", Link: from.ConsoleLink(m.publicURL),
		Why: "rules or SLAs tell you of these items", Workspace: from.ID,
	}
	if !d.Due.Mixed {
		c.Lead, c.Action, c.Why = append(c.Lead, "Each keeps its place in the queue."), "Open the queues", whyNotify
	}
	for i, ref := range d.Due.Items {
		item, about := d.Items[ref], d.Due.About[i]
		item.ID, item.Stage = ref.Ticket, ref.Stage
		r := row{Label: topics[about].label, Text: itemName(item), Link: from.TicketLink(m.publicURL, ref.Ticket)}
		r.Tracker, r.TrackerHost = outbound.WebLink(item.URL)
		if about == engine.EventOffered && !item.OfferEnds.IsZero() {
			r.Text += ", until " + timeFor(d.To, item.OfferEnds)
		} else if !item.DueAt.IsZero() {
			r.Text += ", due " + timeFor(d.To, item.DueAt)
		}
		c.Rows = append(c.Rows, r)
	}
	return m.post(ctx, from.Tag("digest", d.Due.ID), d.To.Email, c)
}

// subject names what the items are about if that is known to be the same for all, also those that are not listed.
func (d Digest) subject() string {
	topic := topics[""]
	if due := d.Due; due.Mixed {
		topic = topics[due.About[0]]
		if due.Count > len(due.About) || len(slices.Compact(slices.Clone(due.About))) > 1 {
			topic.many = "items need your attention"
		}
	}
	if d.Due.Count == 1 {
		return "1 more " + topic.one
	}
	return fmt.Sprintf("%d more %s", d.Due.Count, topic.many)
}
