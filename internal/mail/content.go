package mail

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"net/url"
	"slices"
	"strings"
	texttemplate "text/template"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/outbound"
)

var (
	//go:embed content.txt
	textSource string
	//go:embed content.html
	htmlSource string

	textTemplate = texttemplate.Must(texttemplate.New("").Parse(textSource))
	htmlTemplate = htmltemplate.Must(htmltemplate.New("").Parse(htmlSource))
)

// content is what both templates show.
type content struct {
	Subject   string
	Lead      []string
	Rows      []row
	More      int
	Action    string
	Link      string
	Workspace string
}

type row struct{ Label, Text, Link string }

// Notice tells the address to that nobody can take an item.
func (m *Mailer) Notice(ctx context.Context, from outbound.Origin, to string, due scheduler.Mail, item engine.Item) error {
	rows := []row{
		{Label: "Title", Text: item.Title},
		{Label: "Type", Text: item.Type},
		{Label: "Group", Text: string(item.Group)},
		{Label: "Stage", Text: item.Stage},
		{Label: "Reason", Text: string(due.Reason)},
		{Label: "People", Text: due.Funnel},
		{Label: "Agent", Text: due.Note},
	}
	return m.post(ctx, from.Tag("mail", due.ID), to, content{
		Subject:   fmt.Sprintf("Issue #%s could not be auto-assigned", item.ID),
		Lead:      []string{due.Reason.Sentence(), "It keeps its place in the queue, and is assigned as soon as someone can take it."},
		Rows:      slices.DeleteFunc(rows, func(r row) bool { return r.Text == "" }),
		Action:    "Open the ticket",
		Link:      m.ticketLink(from, item.ID),
		Workspace: from.ID,
	})
}

// Digest tells the address to of many items in one mail.
func (m *Mailer) Digest(ctx context.Context, from outbound.Origin, to string, due scheduler.Digest) error {
	subject := fmt.Sprintf("%d more issues could not be auto-assigned", due.Count)
	if due.Count == 1 {
		subject = "1 more issue could not be auto-assigned"
	}
	rows := make([]row, len(due.Items))
	for i, ref := range due.Items {
		rows[i] = row{Label: "Issue", Text: "#" + ref.Ticket, Link: m.ticketLink(from, ref.Ticket)}
		if ref.Stage != "" {
			rows[i].Text += ", stage " + ref.Stage
		}
	}
	return m.post(ctx, from.Tag("digest", due.ID), to, content{
		Subject:   subject,
		Lead:      []string{"You had many of these mails within a minute, so this one counts the rest.", "Each keeps its place in the queue."},
		Rows:      rows,
		More:      due.Count - len(due.Items),
		Action:    "Open the queues",
		Link:      m.workspaceLink(from),
		Workspace: from.ID,
	})
}

func (m *Mailer) post(ctx context.Context, id, to string, c content) error {
	var text, html strings.Builder
	if err := errors.Join(textTemplate.Execute(&text, c), htmlTemplate.Execute(&html, c)); err != nil {
		return outbound.Permanent("the mail could not be written: %v", err)
	}
	return m.send(ctx, message{id: id, to: to, subject: c.Subject, text: text.String(), html: html.String()})
}

func (m *Mailer) workspaceLink(ws outbound.Origin) string {
	return m.publicURL + "/w/" + url.PathEscape(ws.ID) + "/"
}

func (m *Mailer) ticketLink(ws outbound.Origin, ticket string) string {
	return m.workspaceLink(ws) + "tickets/" + url.PathEscape(ticket)
}
