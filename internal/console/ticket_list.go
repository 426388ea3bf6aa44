package console

import (
	"github.com/allot/allot/internal/store"
)

// openFilter is what each value of the query's "show" asks for.
var openFilter = map[string]*bool{"": new(true), "done": new(false), "all": nil}

func (v *visit) tickets() error {
	config, err := v.config()
	if err != nil {
		return err
	}
	refs, more, err := v.Store.TicketPage(v.ctx(), v.Workspace, store.TicketQuery{
		Open: openFilter[v.param("show")], Type: v.param("type"), Group: v.param("group"),
		Prefix: v.text("q"), After: v.param("after"), Limit: pageSize,
	})
	if err != nil {
		return err
	}
	var start, next string
	if v.param("after") != "" {
		start = v.here("after", "")
	}
	if more {
		next = v.here("after", refs[pageSize-1].Ticket)
	}
	items, err := v.items(refs)
	if err != nil {
		return err
	}
	return v.render(v.ticketsPage(config, items, start, next))
}
