package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// PassKind says what a pass's token is good for.
type PassKind string

// A link is spent once, for a session.
const (
	LinkPass    PassKind = "link"
	SessionPass PassKind = "session"
)

// ErrNoPass is the answer to a token that is unknown, spent or expired.
var ErrNoPass = errors.New("no such link or session")

// Pass lets someone into the console.
type Pass struct {
	Num  int64
	Kind PassKind
	// Role is empty for someone who proved their address, and has what is Granted.
	Role   string
	Person string
	// Email is the person's address when the pass was made, in lower case.
	Email string
	// Granted is the role that an admin has given to that person at that address, if any.
	Granted          string
	Created, Expires time.Time
}

// Grant gives a role to a person who signs in with the address Email.
type Grant struct{ Person, Email, Role string }

const passColumns = `num, kind, role, person, email, coalesce((SELECT g.role FROM grants g
	WHERE (g.workspace, g.person, g.email) = (passes.workspace, passes.person, passes.email)), ''), created_at, expires_at`

func passHash(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// CreatePass stores a pass's kind, role, person and address, and returns its token, which is not
// kept. It also clears away the passes that have expired.
func (s *Store) CreatePass(ctx context.Context, ws Workspace, p Pass, life time.Duration) (token string, expires time.Time, err error) {
	token = rand.Text()
	err = s.pool.QueryRow(ctx, `
		WITH expired AS (DELETE FROM passes WHERE hash IN (SELECT hash FROM passes WHERE expires_at < now() FOR UPDATE SKIP LOCKED))
		INSERT INTO passes (hash, workspace, kind, role, person, email, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, now() + $7::interval) RETURNING expires_at`,
		passHash(token), ws.Num, p.Kind, p.Role, p.Person, p.Email, life).Scan(&expires)
	return token, expires, err
}

// Pass finds the pass of a token, and leaves it as it is.
func (s *Store) Pass(ctx context.Context, ws Workspace, kind PassKind, token string) (Pass, error) {
	return s.onePass(ctx, `SELECT `+passColumns+` FROM passes
		WHERE hash = $1 AND workspace = $2 AND kind = $3 AND expires_at > now()`, passHash(token), ws.Num, kind)
}

// SpendLink removes a link and returns it. Of several callers with one token, one succeeds.
func (s *Store) SpendLink(ctx context.Context, ws Workspace, token string) (Pass, error) {
	return s.onePass(ctx, `DELETE FROM passes
		WHERE hash = $1 AND workspace = $2 AND kind = 'link' AND expires_at > now() RETURNING `+passColumns, passHash(token), ws.Num)
}

func (s *Store) onePass(ctx context.Context, sql string, args ...any) (Pass, error) {
	rows, _ := s.pool.Query(ctx, sql, args...)
	pass, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Pass])
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoPass
	}
	return pass, err
}

// Passes lists the latest links and sessions that are still good: one person's, or everyone's.
func (s *Store) Passes(ctx context.Context, ws Workspace, person string, limit int) ([]Pass, error) {
	f, err := s.filter(ctx, ws.ID)
	if err != nil {
		return nil, err
	}
	f.where += " AND expires_at > now()"
	f.text("person = $%d", person)
	return query(ctx, f, `SELECT `+passColumns+` FROM passes`, "num DESC", limit, pgx.RowToStructByPos[Pass])
}

// EndPass removes a link or a session.
func (s *Store) EndPass(ctx context.Context, ws Workspace, num int64) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM passes WHERE workspace = $1 AND num = $2`, ws.Num, num)
	return err
}

// SetGrant adds or replaces a person's grant.
func (s *Store) SetGrant(ctx context.Context, ws Workspace, g Grant) error {
	_, err := s.pool.Exec(ctx, `INSERT INTO grants (workspace, person, email, role) VALUES ($1, $2, $3, $4)
		ON CONFLICT (workspace, person) DO UPDATE SET email = excluded.email, role = excluded.role`, ws.Num, g.Person, g.Email, g.Role)
	return err
}

// EndGrant removes a person's grant.
func (s *Store) EndGrant(ctx context.Context, ws Workspace, person string) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM grants WHERE workspace = $1 AND person = $2`, ws.Num, person)
	return err
}

// Grants lists the workspace's grants in order of person.
func (s *Store) Grants(ctx context.Context, ws Workspace) ([]Grant, error) {
	rows, _ := s.pool.Query(ctx, `SELECT person, email, role FROM grants WHERE workspace = $1 ORDER BY person`, ws.Num)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Grant])
}
