package activities

import (
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/protocol"
)

// Display says what workflows show in Temporal's own tools, besides their items.
type Display struct {
	// PublicURL is the base of links to the console. Without it there are none.
	PublicURL string
	// SearchAttributes turns on [protocol.SearchAttributes], which the namespace must have.
	SearchAttributes bool
}

// addTo puts the settings in a step's result, since a workflow that read them itself would not replay once they changed.
func (d Display) addTo(seen *protocol.Seen, workflowType string) {
	if d.PublicURL != "" {
		seen.Link = outbound.Origin{ID: seen.Workspace}.TicketLink(d.PublicURL, seen.Item.ID)
	}
	// A workflow that only stands in for an item's would list that item twice.
	seen.Searchable = d.SearchAttributes && workflowType == protocol.WorkflowType(seen.Item.Ref())
}
