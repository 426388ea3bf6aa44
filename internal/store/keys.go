package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
)

// Key is an API key without its secret.
type Key struct {
	ID, Workspace      string
	Role, Person, Name string
	CreatedAt          time.Time
	RevokedAt          *time.Time
	// Hash is the SHA-256 of the secret.
	Hash []byte
}

const selectKeys = `SELECT k.id, w.id, role, person, name, k.created_at, revoked_at, hash
	FROM keys k JOIN workspaces w ON w.num = k.workspace `

// CreateKey stores a key, and returns it with its time.
func (t Tx) CreateKey(ctx context.Context, key Key) (Key, error) {
	err := t.tx.QueryRow(ctx, `
		INSERT INTO keys (id, workspace, role, person, name, hash)
		SELECT $1, num, $3, $4, $5, $6 FROM workspaces WHERE id = $2 RETURNING created_at`,
		key.ID, key.Workspace, key.Role, key.Person, key.Name, key.Hash).Scan(&key.CreatedAt)
	return key, err
}

// LiveKey finds the key with that hash, unless it is revoked.
func (s *Store) LiveKey(ctx context.Context, hash []byte) (Key, bool, error) {
	rows, _ := s.pool.Query(ctx, selectKeys+"WHERE hash = $1 AND revoked_at IS NULL", hash)
	key, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Key])
	if errors.Is(err, pgx.ErrNoRows) {
		return key, false, nil
	}
	return key, err == nil, err
}

// Keys lists a workspace's keys, oldest first.
func (s *Store) Keys(ctx context.Context, workspace string) ([]Key, error) {
	rows, _ := s.pool.Query(ctx, selectKeys+"WHERE w.id = $1 ORDER BY k.created_at, k.id", workspace)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Key])
}

// RevokeKey revokes one of a workspace's keys and returns its hash. A repeat changes nothing.
func (t Tx) RevokeKey(ctx context.Context, workspace, id string) (hash []byte, err error) {
	err = t.tx.QueryRow(ctx, `
		UPDATE keys SET revoked_at = coalesce(revoked_at, now())
		WHERE id = $2 AND workspace = (SELECT num FROM workspaces WHERE id = $1) RETURNING hash`, workspace, id).Scan(&hash)
	if errors.Is(err, pgx.ErrNoRows) {
		// The id is not quoted, since a secret given in its place would be echoed.
		return nil, engine.Errorf(engine.NotFound, "id", "this workspace has no key with that id")
	}
	return hash, err
}
