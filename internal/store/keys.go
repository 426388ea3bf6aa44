package store

import (
	"bytes"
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
	// Request identifies the request that made the key, if it can be repeated, and Fingerprint
	// what it asked for.
	Request, Fingerprint []byte
}

const selectKeys = `SELECT k.id, w.id, role, person, name, k.created_at, revoked_at, hash, request, fingerprint
	FROM keys k JOIN workspaces w ON w.num = k.workspace `

// CreateKey stores a key. With found it creates the key's workspace too, both or neither.
// If its Request has made a key before, that one is returned in its place.
func (s *Store) CreateKey(ctx context.Context, key Key, found bool) (Key, error) {
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if found {
			ws, err := createWorkspace(ctx, tx.QueryRow, key.Workspace)
			if err != nil {
				return err
			}
			key.Workspace = ws.ID
		}
		return tx.QueryRow(ctx, `
			INSERT INTO keys (id, workspace, role, person, name, hash, request, fingerprint)
			SELECT $1, num, $3, $4, $5, $6, $7, $8 FROM workspaces WHERE id = $2 RETURNING created_at`,
			key.ID, key.Workspace, key.Role, key.Person, key.Name, key.Hash, key.Request, key.Fingerprint).Scan(&key.CreatedAt)
	})
	if err == nil || key.Request == nil {
		return key, err
	}
	earlier, repeated, lookErr := s.key(ctx, "request = $1", key.Request)
	switch {
	case lookErr != nil:
		return key, lookErr
	case !repeated:
		return key, err
	case !bytes.Equal(earlier.Fingerprint, key.Fingerprint):
		return key, engine.Errorf(engine.Conflict, "Idempotency-Key", "this key was used for a different request")
	}
	return earlier, nil
}

// LiveKey finds the key with that hash, unless it is revoked.
func (s *Store) LiveKey(ctx context.Context, hash []byte) (key Key, found bool, err error) {
	return s.key(ctx, "hash = $1 AND revoked_at IS NULL", hash)
}

func (s *Store) key(ctx context.Context, where string, hash []byte) (Key, bool, error) {
	rows, _ := s.pool.Query(ctx, selectKeys+"WHERE "+where, hash)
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
func (s *Store) RevokeKey(ctx context.Context, workspace, id string) (hash []byte, err error) {
	err = s.pool.QueryRow(ctx, `
		UPDATE keys SET revoked_at = coalesce(revoked_at, now())
		WHERE id = $2 AND workspace = (SELECT num FROM workspaces WHERE id = $1) RETURNING hash`, workspace, id).Scan(&hash)
	if errors.Is(err, pgx.ErrNoRows) {
		// The id is not quoted, since a secret given in its place would be echoed.
		return nil, engine.Errorf(engine.NotFound, "id", "this workspace has no key with that id")
	}
	return hash, err
}
