package webhook

import (
	"cmp"
	"context"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
)

// chat is a service that shows events to people. It takes few messages, so the events that gather between two
// share the next, a line each.
type chat struct {
	// gap is the least time between two messages.
	gap time.Duration
	// room is the most bytes that a message of several lines may have.
	room    int
	message func([]line) any
}

var chats = map[engine.WebhookFormat]chat{engine.FormatSlack: slack, engine.FormatTeams: teams}

// maxLines keeps a message to what someone would read.
const maxLines = 30

// chatKinds are what a channel is told unless its webhook lists kinds.
var chatKinds = []engine.EventKind{engine.EventAssigned, engine.EventUnassigned, engine.EventSLAWarning, engine.EventSLABreached}

// kindsOf returns the kinds of event that a webhook gets, or none for all.
func kindsOf(hook engine.Webhook) []engine.EventKind {
	if len(hook.Kinds) == 0 && hook.Format != "" {
		return chatKinds
	}
	return hook.Kinds
}

// line is one event, in parts that each service marks up in its own way.
type line []span

// span is text that may be a link, or else a time to show in the reader's zone.
type span struct {
	text, link string
	at         time.Time
}

// compose returns a message about the first of the events, and how many it tells of.
func (s *Sender) compose(ctx context.Context, ws store.Workspace, to chat, events []engine.Event) (body []byte, count int, err error) {
	events = events[:min(len(events), maxLines)]
	var ids []string
	for _, e := range events {
		ids = append(ids, e.Actor, e.Assignee, e.Previous, e.Person)
	}
	names, err := s.store.PersonNames(ctx, ws.ID, ids)
	if err != nil {
		return nil, 0, err
	}
	var lines []line
	for _, e := range events {
		lines = append(lines, describe(e, names, outbound.Origin{ID: ws.ID}.TicketLink(s.publicURL, e.Ticket)))
		longer, err := store.Encode(to.message(lines))
		if err != nil || count > 0 && len(longer) > to.room {
			return body, count, err
		}
		body, count = longer, len(lines)
	}
	return body, count, nil
}

// describe says what happened as a member may know it, since a channel's readers are colleagues. Each of the
// users' texts is cut to one short line.
func describe(e engine.Event, names map[string]string, page string) line {
	e = access.Principal{Role: access.Member}.Event(e)
	for _, id := range []*string{&e.Assignee, &e.Previous, &e.Person} {
		*id = cmp.Or(names[*id], *id)
	}
	if e.Actor != engine.System {
		e.Actor = cmp.Or(names[e.Actor], e.Actor)
	}
	if e.Kind != engine.EventWaiting {
		e.Funnel = "" // it matters to a channel only when nobody is left
	}
	sentence := outbound.Excerpt(e.Sentence())
	if e.Ticket == "" {
		return line{{text: sentence}}
	}

	page, _ = outbound.WebLink(page)
	if sentence = ": " + sentence; e.Stage != "" {
		sentence = ", stage " + outbound.Excerpt(e.Stage) + sentence
	}
	l := line{{text: outbound.Excerpt("#" + e.Ticket + " " + e.Title), link: page}, {text: sentence}}
	if e.Kind == engine.EventSLAWarning || e.Kind == engine.EventSLABreached {
		holder := outbound.Excerpt(cmp.Or(e.Assignee, e.Agent, "nobody"))
		l = append(l, span{text: ". Held by " + holder + ", due "}, span{at: e.DueAt})
	}
	if link, host := outbound.WebLink(e.URL); link != "" {
		l = append(l, span{text: " · "}, span{text: host, link: link})
	}
	return l
}
