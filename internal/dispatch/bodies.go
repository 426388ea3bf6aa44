package dispatch

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/engine/validate"
)

const (
	maxBodies    = 10_000
	maxBodyBytes = 1 << 10
)

// bodyCache keeps, by id, the small bodies of tickets that people hold. Those are the ones that get edited and closed,
// and a round about them then has nothing to read.
type bodyCache map[string]*scheduler.Body

// note must be given every record that changes, and may be given any other that is of the board's revision.
func (c bodyCache) note(records []scheduler.Record) {
	for i := range records {
		switch record := &records[i]; {
		case record.Stage != "":
		case !record.State.Open || record.State.Assignee == "" || record.Body != nil && !isSmall(record.Body):
			delete(c, record.Ticket)
		case record.Body != nil:
			if len(c) >= maxBodies {
				c.dropAny()
			}
			c[record.Ticket] = record.Body
		}
	}
}

func (c bodyCache) dropAny() {
	for id := range c {
		delete(c, id)
		return
	}
}

func isSmall(body *scheduler.Body) bool {
	size, plain := validate.PlainSize(body.Fields)
	return plain && size+len(body.Title)+len(body.URL)+len(body.Output) <= maxBodyBytes
}

// recordsOf returns what to lend a board that has the tickets, if all their bodies are kept.
func (c bodyCache) recordsOf(tickets []string) (records []scheduler.Record, ok bool) {
	records = make([]scheduler.Record, len(tickets))
	for i, id := range tickets {
		if records[i] = (scheduler.Record{Ref: engine.Ref{Ticket: id}, Body: c[id]}); records[i].Body == nil {
			return nil, false
		}
	}
	return records, true
}
