package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	minStatementCache = 512
	// hostTimeout is how long one of several hosts may stay silent before the next is tried.
	hostTimeout = 5 * time.Second
)

var (
	errMalformedURL = errors.New("the database URL is not of the form postgres://user:password@host:5432/database, " +
		"with any @ / ? or % in the password percent-encoded")
	errSharedSessions = errors.New("the database URL leads to a pooler that shares sessions between clients, as PgBouncer does in " +
		"transaction mode, and Allot's locks and settings need a session of their own: connect to PostgreSQL directly, or set pool_mode = session")

	// brokenPassword matches a URL whose password seems to hold an unescaped / or @. The parser then
	// takes part of the password for a host or a database, which its errors quote.
	brokenPassword = regexp.MustCompile(`^postgres(ql)?://[^/@]*:[^?]*[/@][^?]*@`)
)

// connectionConfig reads a URL, and checks that it leads to a server that Allot can work on.
func connectionConfig(ctx context.Context, url string) (*pgxpool.Config, error) {
	config, err := parseURL(url)
	if err == nil {
		err = checkSessions(ctx, &config.ConnConfig.Config)
	}
	if _, unreached := errors.AsType[*pgconn.ConnectError](err); unreached && brokenPassword.MatchString(url) {
		return nil, errMalformedURL
	}
	return config, err
}

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, withoutURL(err)
	}
	conn := config.ConnConfig
	// A round's JSON and arrays can be encoded only once the server has described the statement.
	conn.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	conn.StatementCacheCapacity = max(conn.StatementCacheCapacity, minStatementCache)
	// Of the hosts in the URL and the addresses of each, only one that can write is used.
	conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	otherHost := func(f *pgconn.FallbackConfig) bool { return f.Host != conn.Host || f.Port != conn.Port }
	if conn.ConnectTimeout == 0 && slices.ContainsFunc(conn.Fallbacks, otherHost) {
		conn.ConnectTimeout = hostTimeout
	}
	return config, nil
}

// withoutURL keeps the parser's reason, and drops whatever could quote the password.
func withoutURL(err error) error {
	failure, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return errMalformedURL
	}
	failure.ConnString = ""
	reason, ok := strings.CutPrefix(failure.Error(), "cannot parse ``: ")
	if !ok || strings.HasPrefix(reason, "failed to parse as") { // an error of syntax quotes the text around it
		return errMalformedURL
	}
	return fmt.Errorf("the database URL cannot be used: %s", reason)
}

// checkSessions refuses a pooler that does not keep each client on a server process of its own.
// A pooler does not announce its mode, so two clients take turns to ask which process serves them.
// One that reuses the last free process gives both the same, and one that rotates gives one client two.
func checkSessions(ctx context.Context, config *pgconn.Config) error {
	var clients [2]*pgconn.PgConn
	for i := range clients {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err != nil {
			return fmt.Errorf("connect to PostgreSQL: %w", err)
		}
		defer conn.Close(ctx)
		clients[i] = conn
	}
	// Other clients of a busy pooler disturb the order, so the turns are repeated.
	var processes [2]string
	for _, i := range slices.Repeat([]int{0, 0, 1, 1}, 4) {
		results, err := clients[i].Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
		if err != nil {
			return fmt.Errorf("connect to PostgreSQL: %w", err)
		}
		process := string(results[0].Rows[0][0])
		if process == processes[1-i] || processes[i] != "" && process != processes[i] {
			return errSharedSessions
		}
		processes[i] = process
	}
	return nil
}
