package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
)

// PersonNames returns the names of those of the ids that belong to a person who has one.
func (s *Store) PersonNames(ctx context.Context, workspace string, ids []string) (map[string]string, error) {
	f, err := s.filter(ctx, workspace)
	if err != nil {
		return nil, err
	}
	f.and(true, "id = ANY ($%d) AND NOT removed", distinct(ids))
	names := map[string]string{}
	err = f.each(ctx, f.sql("SELECT profile FROM people", "id", 0), func(row pgx.CollectableRow) error {
		var stored []byte
		if err := row.Scan(&stored); err != nil {
			return err
		}
		var person engine.Profile
		err := Decode(stored, &person)
		if person.Name != "" {
			names[person.ID] = person.Name
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read people's names: %w", err)
	}
	return names, nil
}
