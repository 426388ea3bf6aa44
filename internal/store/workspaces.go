package store

import (
	"context"
	"errors"
	"regexp"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
)

type Workspace struct {
	Num int32
	ID  string
	// Secret is random, and signs what only this workspace may issue.
	Secret []byte
}

var workspaceID = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)

// CreateWorkspace adds an empty workspace.
func (s *Store) CreateWorkspace(ctx context.Context, id string) (Workspace, error) {
	return createWorkspace(ctx, s.pool.QueryRow, id)
}

func createWorkspace(ctx context.Context, queryRow func(context.Context, string, ...any) pgx.Row, id string) (Workspace, error) {
	ws := Workspace{ID: engine.Fold(id)}
	if !workspaceID.MatchString(ws.ID) {
		return ws, engine.Errorf(engine.Invalid, "id",
			"must be 1 to 63 letters, digits, dots, hyphens and underscores, beginning with a letter or digit")
	}
	err := queryRow(ctx, `
		WITH made AS (INSERT INTO workspaces (id) VALUES ($1) ON CONFLICT DO NOTHING RETURNING num, secret),
		     head AS (INSERT INTO heads (workspace) SELECT num FROM made)
		SELECT num, secret FROM made`, ws.ID).Scan(&ws.Num, &ws.Secret)
	if errors.Is(err, pgx.ErrNoRows) {
		return ws, engine.Errorf(engine.Conflict, "id", "workspace %q exists", ws.ID)
	}
	return ws, err
}

func (s *Store) Workspace(ctx context.Context, id string) (Workspace, error) {
	ws := Workspace{ID: engine.Fold(id)}
	if known, ok := s.workspaces.Load(ws.ID); ok {
		return known.(Workspace), nil
	}
	err := pgx.ErrNoRows
	if workspaceID.MatchString(ws.ID) {
		err = s.pool.QueryRow(ctx, `SELECT num, secret FROM workspaces WHERE id = $1`, ws.ID).Scan(&ws.Num, &ws.Secret)
	}
	if errors.Is(err, pgx.ErrNoRows) {
		return ws, engine.Errorf(engine.NotFound, "workspace", "unknown workspace %.100q", id)
	}
	if err == nil {
		s.workspaces.Store(ws.ID, ws)
	}
	return ws, err
}

// Workspaces lists every workspace in order of id.
func (s *Store) Workspaces(ctx context.Context) ([]Workspace, error) {
	rows, _ := s.pool.Query(ctx, `SELECT num, id, secret FROM workspaces ORDER BY id`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Workspace])
}
