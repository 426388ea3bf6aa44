package api

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/wire"
)

func events(c *call, filter wire.EventFilter, _ none) (wire.Events, error) {
	return c.events(filter, "")
}

func feed(c *call, filter wire.EventFilter, _ none) (wire.Events, error) {
	person, err := getPerson(c, none{}, none{})
	if err != nil {
		return wire.Events{}, err
	}
	return c.events(filter, person.ID)
}

// events answers with a page of the log or of a subscriber's feed, or streams it when asked to.
func (c *call) events(filter wire.EventFilter, subscriber string) (wire.Events, error) {
	query := store.EventQuery{After: filter.After, Before: filter.Before, Subscriber: subscriber, Newest: filter.Newest, Limit: filter.Limit}
	for _, name := range filter.Kinds {
		kind, err := spell("kinds", name, engine.EventKinds)
		if err != nil {
			return wire.Events{}, err
		}
		query.Kinds = append(query.Kinds, kind)
	}
	if strings.Contains(c.r.Header.Get("Accept"), streamType) {
		return wire.Events{}, c.stream(query)
	}
	return c.page(query)
}

// page reads the events that a query picks, as the caller may see them.
func (c *call) page(query store.EventQuery) (page wire.Events, err error) {
	limit := query.Limit
	query.Limit++
	page.Events, err = c.config.Store.Events(c.ctx(), c.caller.Workspace, query)
	if len(page.Events) > limit {
		page.Events = page.Events[:limit]
		page.Next = page.Events[limit-1].Seq
	}
	for i, event := range page.Events {
		page.Events[i] = c.caller.Event(event)
	}
	return page, err
}

// timeline sends a long timeline page by page in one answer, so that it is never all in memory.
func timeline(c *call, _, _ none) (wire.Events, error) {
	query := store.EventQuery{Ticket: c.id, Limit: wire.MaxLimit}
	page, err := c.page(query)
	if err == nil && len(page.Events) == 0 {
		_, err = getItem(c, none{}, none{})
	}
	if err != nil || page.Next == 0 {
		return page, err
	}
	c.begin(http.StatusOK, "application/json")
	for opening := `{"events":[`; ; opening = "," {
		list, err := json.Marshal(page.Events, encoding)
		if err != nil {
			return page, err
		}
		if err := c.send(append([]byte(opening), list[1:len(list)-1]...)); err != nil {
			return page, err
		}
		if query.After = page.Next; page.Next == 0 {
			break
		}
		if page, err = c.page(query); err != nil {
			return page, err
		}
	}
	return page, c.send([]byte("]}\n"))
}
