package scheduler

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// Link ties a ticket to its issue in a tracker, and says how that issue stood when it was last seen. It is part of
// the ticket's record, so that it is committed with what it caused. It is replaced and never changed. Its JSON is a
// stored format.
type Link struct {
	Connector string `json:"connector"`
	Project   string `json:"project"`
	// Revision counts the link's changes.
	Revision int `json:"revision"`

	// Account is the assignee whom the ticket follows, and Holder the person for whom that account stands.
	// While the ticket has another holder, a write is due.
	Account string `json:"account,omitzero"`
	Holder  string `json:"holder,omitzero"`
	// Others are the accounts of the further assignees.
	Others []string `json:"others,omitzero"`
	// Restoring is the person whom someone chose in the tracker and a write of ours replaced, until the next write.
	Restoring string `json:"restoring,omitzero"`
	// Writing is set from before a write until its outcome is known.
	Writing *Write `json:"writing,omitzero"`

	// Author is the person who opened a pull request, and so does not review it.
	Author string `json:"author,omitzero"`
	// Refused are the people whom the tracker would not take for this issue, the latest at RefusedAt.
	Refused   []string `json:"refused,omitzero"`
	RefusedAt Instant  `json:"refused_at,omitzero"`

	// Status and UpdatedAt are the tracker's own. Digest is a hash of the keys that the issue gave the ticket, and
	// Settings one of the mapping by which it did.
	Settings  string  `json:"settings,omitzero"`
	Status    string  `json:"status,omitzero"`
	UpdatedAt Instant `json:"updated_at,omitzero"`
	Digest    string  `json:"digest,omitzero"`
}

// Write is a change of assignee that may or may not have reached the tracker.
type Write struct {
	// Person is blank if it only takes the assignee off. Account is blank if only their Login is known.
	Person  string `json:"person,omitzero"`
	Account string `json:"account,omitzero"`
	Login   string `json:"login,omitzero"`
	// After is the id of the last entry that the history had before it.
	After int64 `json:"after,omitzero"`
}

// linkedProject is a projectKey that takes no allocation to make.
type linkedProject struct{ connector, project string }

// projectKey names a project within the workspace.
func projectKey(connector, project string) string { return connector + ":" + project }

// followed reports whether a connector still reads the link's project. The link may be nil.
func (c *config) followed(link *Link) bool {
	return link != nil && c.projects[projectKey(link.Connector, link.Project)]
}

func projectsOf(spec engine.Workspace) map[string]bool {
	projects := map[string]bool{}
	for _, connector := range spec.Connectors {
		for _, project := range connector.Projects {
			projects[projectKey(connector.ID, project)] = true
		}
	}
	return projects
}

// onlyInTracker refuses to do to a followed ticket what Allot could not write back.
func onlyInTracker(id, field, action string) error {
	return engine.Errorf(engine.Conflict, field, "%s follows its issue in the tracker; %s it there", id, action)
}

// indexUnwritten lists an open ticket whose holder the tracker does not have yet.
func (b *Board) indexUnwritten(it *item) {
	if link := it.Link; b.followed(link) && (it.Assignee != link.Holder || link.Writing != nil) {
		if b.unwritten[link.Connector] == nil {
			b.unwritten[link.Connector] = &btree.Map[int64, *item]{}
		}
		it.rarely().unwrittenIn = b.unwritten[link.Connector]
		it.rare.unwrittenIn.Set(it.Arrival, it)
	}
}

// CountUnwritten counts the tickets for which a connector has to write.
func (b *Board) CountUnwritten(connector string) int {
	if tickets := b.unwritten[connector]; tickets != nil {
		return tickets.Len()
	}
	return 0
}

// Unwritten yields the ids and links of those tickets, oldest first.
func (b *Board) Unwritten(connector string) iter.Seq2[string, *Link] {
	return func(yield func(string, *Link) bool) {
		if tickets := b.unwritten[connector]; tickets != nil {
			tickets.Scan(func(_ int64, it *item) bool { return yield(it.id, it.Link) })
		}
	}
}

// connectorWarnings says what a new configuration does to the tickets of the present connectors.
func (b *Board) connectorWarnings(spec engine.Workspace) []engine.Warning {
	kept, list := projectsOf(spec), newWarningList()
	for _, old := range b.Spec.Connectors {
		now, stays := spec.Connector(old.ID)
		if count := b.CountUnwritten(old.ID); stays && old.Observe && !now.Observe && count > 0 {
			list.about("connector", old.ID)("connector %q stops observing, and writes the picks that stand (%d) to the tracker", old.ID, count)
		}
		dropped := filtered(old.Projects, func(project string) bool { return !kept[projectKey(old.ID, project)] })
		if len(dropped) == 0 {
			continue
		}
		open, unwritten := 0, 0
		for it := range b.openItems {
			if link := it.Link; link != nil && link.Connector == old.ID && slices.Contains(dropped, link.Project) {
				if open++; it.isUnwritten() {
					unwritten++
				}
			}
		}
		list.about("connector", old.ID)("connector %q no longer follows %s: its open tickets (%d) stay in Allot with their holders, "+
			"until you close or delete them here or connect again; the tracker stays as it is, without the picks that were not written (%d)",
			old.ID, show.Clip(strings.Join(dropped, ", ")), open, unwritten)
	}
	return list.all
}
