package mail

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/outbound"
)

// Notice is a due mail about one item, with all that it shows.
type Notice struct {
	To   engine.Profile
	Due  scheduler.Mail
	Item engine.Item
	// Holder is the name of the person who holds the item, if there is one and they have a name.
	Holder string
}

const (
	whyNotify = "a rule names you under notify"
	whyHolder = "a rule has notify_holder"
	whySLA    = "an SLA tells the holder and those under its notify"
)

// Notice sends a mail about one item.
func (m *Mailer) Notice(ctx context.Context, from outbound.Origin, n Notice) error {
	c := n.wording()
	tracker, _ := outbound.WebLink(n.Item.URL)
	c.Rows = slices.Concat([]row{
		{Label: "Title", Text: outbound.Excerpt(n.Item.Title)},
		{Label: "Type", Text: n.Item.Type},
		{Label: "Group", Text: string(n.Item.Group)},
		{Label: "Stage", Text: n.Item.Stage},
	}, c.Rows, []row{{Label: "Tracker", Text: tracker, Link: tracker}})
	c.Action, c.Link, c.Workspace = "Open the ticket", from.TicketLink(m.publicURL, n.Item.ID), from.ID
	if n.Due.About == engine.EventOffered { // an offer is answered on My work
		c.Rows = append(c.Rows, row{Label: "Ticket", Text: c.Link, Link: c.Link})
		c.Action, c.Link = "Answer the offer", from.ConsoleLink(m.publicURL)+"work"
	}
	c.Rows = slices.DeleteFunc(c.Rows, func(r row) bool { return r.Text == "" })
	return m.post(ctx, from.Tag("mail", n.Due.ID), n.To.Email, c)
}

// wording returns the parts of the mail that depend on what it is about.
func (n Notice) wording() content {
	item, due := n.Item, n.Due
	work := []row{{Label: "Due", Text: timeFor(n.To, item.DueAt)}}
	if item.Priority != "none" {
		work = slices.Insert(work, 0, row{Label: "Priority", Text: string(item.Priority)})
	}
	switch due.About {
	case engine.EventAssigned:
		return content{Subject: "Assigned to you: " + itemName(item), Lead: []string{"This is now yours to work on."}, Rows: work, Why: whyHolder}
	case engine.EventOffered:
		return content{
			Subject: "Offered to you: " + itemName(item),
			Lead:    []string{"Accept or decline it by " + timeFor(n.To, item.OfferEnds) + ".", "After that, the offer passes on."},
			Rows:    work, Why: whyHolder,
		}
	case engine.EventSLAWarning:
		return content{
			Subject: fmt.Sprintf("SLA %s is nearly due: %s", due.SLA, itemName(item)),
			Lead:    []string{"Its time is up on " + timeFor(n.To, due.DueAt.Time()) + ".", n.whoHolds()}, Why: whySLA,
		}
	case engine.EventSLABreached:
		return content{
			Subject: fmt.Sprintf("SLA %s was missed: %s", due.SLA, itemName(item)),
			Lead:    []string{"Its time was up on " + timeFor(n.To, due.DueAt.Time()) + ".", n.whoHolds()}, Why: whySLA,
		}
	}
	return content{
		Subject: fmt.Sprintf("Issue #%s could not be auto-assigned", item.ID),
		Lead:    []string{due.Reason.Sentence(), "It keeps its place in the queue, and is assigned as soon as someone can take it."},
		Rows:    []row{{Label: "Reason", Text: string(due.Reason)}, {Label: "People", Text: due.Funnel}, {Label: "Agent", Text: due.Note}},
		Why:     whyNotify,
	}
}

func (n Notice) whoHolds() string {
	switch holder := string(n.Item.Assignee); {
	case n.Item.Agent != "":
		return fmt.Sprintf("Agent %s holds it.", n.Item.Agent)
	case holder == "":
		return "Nobody holds it. " + n.Item.Reason.Sentence()
	case holder == n.To.ID:
		return "You hold it."
	default:
		return outbound.Excerpt(cmp.Or(n.Holder, holder)) + " holds it."
	}
}
