// Package store keeps workspaces in PostgreSQL. It orders their writers and holds no assignment logic.
package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Store is a connection to Allot's database. It is safe for concurrent use.
type Store struct {
	pool *pgxpool.Pool
	// rounds has connections of its own, so that slow readers never keep a decision waiting.
	rounds     *pgxpool.Pool
	workspaces sync.Map // id to Workspace
	// stepping is held for each step of a follower, so that those who wait for one hold no connection.
	stepping namedLocks
	// unfollowed has the workspaces whose new events Follow has yet to look at.
	unfollowed workspaceSet
	// lastCommit is when a round last logged events, in nanoseconds since 1970.
	lastCommit atomic.Int64
	clock      clock
}

// roundSettings keep a frozen process from holding a workspace's lock, and keep the round's
// prepared statements on their indexes: a plan made while a table was small would otherwise go on
// scanning it as it grows.
const roundSettings = `SET lock_timeout = '15s'; SET idle_in_transaction_session_timeout = '5s';
	SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off`

// onIndexes, in a SELECT, does the same for the rest of a transaction on any other connection.
const onIndexes = `set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`

const readOnlyTransaction = "25006"

// Open connects to a database whose schema is this program's.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := connectionConfig(ctx, url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = max(config.MaxConns, 8)
	s := &Store{}
	keepOpen := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, failure *pgconn.PgError) bool {
		if failure.Code == readOnlyTransaction {
			s.reconnect()
		}
		return keepOpen(conn, failure)
	}
	if s.pool, err = pgxpool.NewWithConfig(ctx, config.Copy()); err != nil {
		return nil, err
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, roundSettings)
		return err
	}
	if s.rounds, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		s.pool.Close()
		return nil, err
	}
	if err := s.checkSchema(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close waits for calls in flight and disconnects.
func (s *Store) Close() {
	s.rounds.Close()
	s.pool.Close()
}

// Ping fails unless the database answers and can be written to.
func (s *Store) Ping(ctx context.Context) error {
	var readOnly bool
	if err := s.pool.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::bool`).Scan(&readOnly); err != nil {
		return err
	}
	if readOnly {
		s.reconnect()
		return errors.New("the PostgreSQL server has become read only")
	}
	return nil
}

// reconnect drops every connection as soon as it is free. After a failover they lead to a node that
// has become read only, and new ones look for the node that can write.
func (s *Store) reconnect() {
	s.pool.Reset()
	s.rounds.Reset()
}

// Encode returns the stored form of v.
func Encode(v any) ([]byte, error) {
	data, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return nil, fmt.Errorf("encode %T: %w", v, err)
	}
	return data, nil
}

// Decode reads what Encode wrote.
func Decode(data []byte, v any) error {
	if err := json.Unmarshal(data, v, jsontext.AllowDuplicateNames(true)); err != nil {
		return fmt.Errorf("decode stored %T: %w", v, err)
	}
	return nil
}
