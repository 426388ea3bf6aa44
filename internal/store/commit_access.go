package store

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// endAccess ends the credentials of the people whom a round deactivated, removed or gave another
// address, as package access describes. It is part of the commit so that no way of changing a person
// can leave it out.
func (w *writer) endAccess(changes scheduler.Changes) {
	if !slices.ContainsFunc(changes.People, func(p scheduler.PersonRecord) bool { return p.Removed || p.Profile != nil }) {
		return
	}
	// The events are read and not the profiles, since one round can make a change and undo it.
	var removed []string
	gone, addresses := map[string]bool{}, map[string]string{}
	for i := range changes.Events {
		switch e := &changes.Events[i]; {
		case e.Kind == engine.EventRemoved:
			gone[e.Person], removed = true, append(removed, e.Person)
		case e.Kind != engine.EventPerson:
		case e.Profile.Active.Given && !e.Profile.Active.Value:
			gone[e.Person] = true
		case e.Profile.Email.Given:
			address := engine.Fold(e.Profile.Email.Value)
			if earlier, changed := addresses[e.Person]; changed && earlier != address {
				address = "" // No address was theirs throughout.
			}
			addresses[e.Person] = address
		}
	}
	if len(gone)+len(addresses) == 0 {
		return
	}

	// The people go as JSON objects, whose keys PostgreSQL finds by binary search whatever the plan.
	goneJSON, addressesJSON := encode(w, &gone), encode(w, &addresses)
	const moved = `email <> '' AND email <> $3::jsonb ->> person`
	w.queue(lockCredentials)
	if len(removed) > 0 {
		w.queue(`DELETE FROM grants WHERE workspace = $1 AND person = ANY ($2)`, removed)
	}
	w.queue(`UPDATE grants SET lapsed = true WHERE workspace = $1 AND NOT lapsed AND ($2::jsonb ? person OR `+moved+`)`, goneJSON, addressesJSON)
	w.queue(`DELETE FROM passes WHERE workspace = $1 AND ($2::jsonb ?| (makers || person) OR `+moved+`)`, goneJSON, addressesJSON)
	if len(gone) > 0 {
		w.batch.Queue(revokeKeys("revoked_at IS NULL AND $2::jsonb ? person"), w.workspace, goneJSON).QueryRow(func(row pgx.Row) error {
			var revoked int
			err := row.Scan(&revoked)
			w.revokedKeys = revoked > 0
			return err
		})
	}
}
