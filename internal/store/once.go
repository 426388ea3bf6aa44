package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Tx is a transaction for the writes that are not the engine's.
type Tx struct{ tx pgx.Tx }

// CreateWorkspace adds an empty workspace.
func (t Tx) CreateWorkspace(ctx context.Context, id string) (Workspace, error) {
	return createWorkspace(ctx, t.tx.QueryRow, id)
}

// Once commits a write together with its receipt, whose Result is what write returns. If the
// workspace has a receipt with that Key, it returns that one and does not call write. A receipt
// without a Key is not stored.
func (s *Store) Once(ctx context.Context, workspace string, receipt Receipt, write func(Tx) ([]byte, error)) (Receipt, error) {
	ws, err := s.Workspace(ctx, workspace)
	if err != nil {
		return receipt, err
	}
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// The row comes first, so that a repeat waits here until the first has committed or failed.
		claim, err := tx.Exec(ctx, `INSERT INTO requests (workspace, key, fingerprint, result)
			SELECT $1, $2, $3, 'null' WHERE $2::bytea IS NOT NULL ON CONFLICT DO NOTHING`, ws.Num, receipt.Key, receipt.Fingerprint)
		if err != nil {
			return err
		}
		if receipt.Key != nil && claim.RowsAffected() == 0 {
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
