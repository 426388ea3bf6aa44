package mail

import (
	"context"
	_ "embed"
	"errors"
	htmltemplate "html/template"
	"strings"
	texttemplate "text/template"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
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
	Subject string
	Lead    []string
	Rows    []row
	More    int
	Action  string
	Link    string
	// Why tells the recipient which setting sends them this mail.
	Why       string
	Workspace string
}

// row is a fact, or an item of a digest. Tracker is a ticket's own page, on TrackerHost.
type row struct{ Label, Text, Link, Tracker, TrackerHost string }

func (m *Mailer) post(ctx context.Context, id, to string, c content) error {
	var text, html strings.Builder
	if err := errors.Join(textTemplate.Execute(&text, c), htmlTemplate.Execute(&html, c)); err != nil {
		return outbound.Permanent("the mail could not be written: %v", err)
	}
	return m.send(ctx, message{id: id, to: to, subject: c.Subject, text: text.String(), html: html.String()})
}

// itemName returns an item's id, title and stage on one short line.
func itemName(item engine.Item) string {
	name := outbound.Excerpt("#" + item.ID + " " + item.Title)
	if item.Stage != "" {
		name += ", stage " + item.Stage
	}
	return name
}

// timeFor shows a time by a person's own clock, or nothing for the zero time.
func timeFor(person engine.Profile, at time.Time) string {
	if at.IsZero() {
		return ""
	}
	zone, _ := roster.Zone(person.Timezone) // UTC if it is unknown
	return at.In(zone).Format("Mon 2 Jan 2006 at 15:04") + " (" + zone.String() + ")"
}
