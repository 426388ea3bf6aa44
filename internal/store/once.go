package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Receipt is the stored answer to a request that carried an idempotency key.
type Receipt struct{ Key, Fingerprint, Result []byte }

// RequestKey is a request's idempotency key. Stored is nil for a request that has none.
type RequestKey struct {
	// Stored is what the receipt is stored under.
	Stored []byte
	// Unscoped is what the first release, whose keys had no caller, stored the receipt under. Such
	// a receipt may be anyone's, so it counts only if its fingerprint is the same.
	Unscoped []byte
	// Fingerprint tells a repeat from another request with the same key.
	Fingerprint []byte
	// version1 returns the fingerprint as the first release made it.
	version1 func() []byte
}

// NewRequestKey hashes a caller's idempotency key. The caller is blank for Allot's own
// keys, which are stored shorter than any caller's and so never meet them.
func NewRequestKey(caller, key string, fingerprint []byte, version1 func() []byte) RequestKey {
	if key == "" {
		return RequestKey{Fingerprint: fingerprint, version1: version1}
	}
	hash := sha256.Sum256([]byte(key))
	if caller == "" {
		return RequestKey{Stored: hash[:], Fingerprint: fingerprint, version1: version1}
	}
	scope := sha256.Sum256([]byte(caller))
	return RequestKey{Stored: append(hash[:], scope[:16]...), Unscoped: hash[:], Fingerprint: fingerprint, version1: version1}
}

// Repeats reports whether the request is the one that left the receipt.
func (k RequestKey) Repeats(receipt Receipt) bool {
	return bytes.Equal(receipt.Fingerprint, k.Fingerprint) || bytes.Equal(receipt.Fingerprint, k.version1())
}

// Find returns the key's receipt from among some, which are listed by their Key.
func (k RequestKey) Find(receipts map[string]Receipt) (Receipt, bool) {
	if old, ok := receipts[string(k.Unscoped)]; ok && k.Repeats(old) {
		return old, true
	}
	receipt, ok := receipts[string(k.Stored)]
	return receipt, ok
}

// Tx is a transaction for writes that are not commands, such as creating a key.
type Tx struct{ tx pgx.Tx }

// CreateWorkspace adds an empty workspace.
func (t Tx) CreateWorkspace(ctx context.Context, id string) (Workspace, error) {
	return createWorkspace(ctx, t.tx.QueryRow, id)
}

// Once commits a write together with its receipt, whose Result is what write returns. If the
// workspace has a receipt for the key, it returns that one and does not call write. A request without a
// key leaves no receipt.
func (s *Store) Once(ctx context.Context, workspace string, key RequestKey, write func(Tx) ([]byte, error)) (Receipt, error) {
	receipt := Receipt{Key: key.Stored, Fingerprint: key.Fingerprint}
	ws, err := s.Workspace(ctx, workspace)
	if err != nil {
		return receipt, err
	}
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `SELECT result FROM requests WHERE workspace = $1 AND key = $2 AND fingerprint = $3`,
			ws.Num, key.Unscoped, key.version1()).Scan(&receipt.Result)
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		// The row comes first, so that a repeat waits here until the first has committed or failed.
		inserted, err := tx.Exec(ctx, `INSERT INTO requests (workspace, key, fingerprint, result)
			SELECT $1, $2, $3, 'null' WHERE $2::bytea IS NOT NULL ON CONFLICT DO NOTHING`, ws.Num, receipt.Key, receipt.Fingerprint)
		if err != nil {
			return err
		}
		if receipt.Key != nil && inserted.RowsAffected() == 0 {
			return tx.QueryRow(ctx, `SELECT fingerprint, result FROM requests WHERE workspace = $1 AND key = $2`,
				ws.Num, receipt.Key).Scan(&receipt.Fingerprint, &receipt.Result)
		}
		if receipt.Result, err = write(Tx{tx}); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `UPDATE requests SET result = $3 WHERE workspace = $1 AND key = $2`, ws.Num, receipt.Key, receipt.Result)
		return err
	})
	return receipt, err
}

var requestsTable = newTable("requests", "key bytea, fingerprint bytea, result json",
	func(_ *writer, r *Receipt, into []any) []any { return append(into, r.Key, r.Fingerprint, r.Result) })
