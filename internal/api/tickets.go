package api

import (
	"slices"
	"strconv"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/wire"
)

func createTicket(c *call, _ none, ticket engine.Ticket) (*engine.Item, error) {
	return c.item(engine.Create{Ticket: ticket})
}

func updateTicket(c *call, _ none, ticket engine.Ticket) (*engine.Item, error) {
	if ticket.ID != "" && ticket.ID != c.id {
		return nil, errOtherID
	}
	ticket.ID = c.id
	return c.item(engine.Update{Ticket: ticket})
}

var errOtherID = engine.Errorf(engine.Invalid, "id", "differs from the id in the path; an id cannot be changed")

func putTickets(c *call, options wire.BatchOptions, batch wire.Batch) (wire.BatchResult, error) {
	if batch.Tickets == nil {
		return wire.BatchResult{}, engine.Errorf(engine.Invalid, "tickets", "is missing; it is a list of tickets")
	}
	result, _, err := c.try(engine.Put{Tickets: batch.Tickets, Partial: batch.Partial}, options.DryRun)
	return wire.BatchResult{Tickets: result.Items, Refused: result.Refused}, err
}

type deletion struct {
	Version string `query:"version" doc:"The source's counter. A delete that is not above the stored one changes nothing."`
}

func deleteTicket(c *call, query deletion, _ none) (none, error) {
	cmd := engine.Delete{Ticket: c.id}
	if query.Version != "" {
		version, err := strconv.ParseUint(query.Version, 10, 64)
		if err != nil {
			return none{}, engine.Errorf(engine.Invalid, "version", "must be a whole number from 0, not %.100q", query.Version)
		}
		cmd.Version = engine.Set(version)
	}
	_, err := c.do(cmd)
	return none{}, err
}

func getItem(c *call, _, _ none) (engine.Item, error) {
	ref := c.ref(c.stage)
	return readItem(c, ref, func(b *engine.Board) (engine.Item, error) { return b.Item(ref) })
}

func listTickets(c *call, filter wire.TicketFilter, _ none) (page wire.Tickets, err error) {
	query, err := read(c, func(b *engine.Board) (store.TicketQuery, error) { return ticketQuery(b, filter) })
	if err != nil {
		return page, err
	}
	ids, err := c.config.Store.TicketIDs(c.ctx(), c.caller.Workspace, query)
	if err != nil {
		return page, err
	}
	refs := make([]engine.Ref, min(len(ids), filter.Limit))
	for i := range refs {
		refs[i].Ticket = ids[i]
	}
	l := c.newList("tickets")
	rest, err := l.addItems(refs)
	if err != nil {
		return page, err
	}
	if listed := len(refs) - len(rest); listed < len(ids) {
		return page, l.finish("next", ids[listed-1])
	}
	return page, l.finish("", nil)
}

// ticketQuery spells the filter's names as they are stored. It asks for one ticket more than the
// page holds, to learn whether another page follows.
func ticketQuery(b *engine.Board, filter wire.TicketFilter) (query store.TicketQuery, err error) {
	query = store.TicketQuery{Prefix: filter.Prefix, After: filter.After, Limit: filter.Limit + 1}
	if filter.State != "all" {
		query.Open = new(filter.State == "open")
	}
	config := b.Config()
	var types, statuses []string
	for _, t := range config.Types {
		types = append(types, t.ID)
		if filter.Type == "" || engine.Fold(filter.Type) == engine.Fold(t.ID) {
			statuses = append(statuses, t.Statuses...)
		}
	}
	if query.Type, err = spell("type", filter.Type, types); err != nil {
		return query, err
	}
	if query.Status, err = spell("status", filter.Status, statuses); err != nil {
		return query, err
	}
	if query.Group, err = spell("group", filter.Group, config.Groups); err != nil || filter.Assignee == "" {
		return query, err
	}
	query.Assignee, err = knownPerson(b, "assignee", filter.Assignee)
	return query, err
}

// spell returns the known name that a filter means, or refuses it. A blank filter stays blank.
func spell[T ~string](field, name string, known []T) (T, error) {
	if name == "" {
		return "", nil
	}
	names := make([]string, len(known))
	for i, candidate := range known {
		if names[i] = string(candidate); engine.Fold(names[i]) == engine.Fold(name) {
			return candidate, nil
		}
	}
	if len(known) == 0 {
		return "", engine.Errorf(engine.Invalid, field, "%.100q is unknown; none is defined", name)
	}
	return "", engine.Errorf(engine.Invalid, field, "%.100q is unknown; did you mean %q?", name, engine.Nearest(name, slices.Values(names)))
}
