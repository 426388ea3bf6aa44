// Package postgres runs a private PostgreSQL server as a child of this
// process, for `allot dev` and for tests.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const superuser = "allot"

// Options says where a server keeps its data and how it is reached.
type Options struct {
	// Dir holds the data, the password and the log, and is made if missing.
	// Empty means a throwaway server, which skips fsync and is deleted when it ends.
	Dir string
	// Port, if set, is a loopback TCP port to listen on, which keeps URL the
	// same across restarts. Otherwise the only way in is a private Unix socket.
	Port int
}

// Server is a running PostgreSQL. It never outlives this process.
type Server struct {
	dir      string
	scratch  string
	port     int
	password string
	lease    io.Closer
	done     chan struct{}
}

// supervise runs its arguments until its standard input closes, which the
// kernel does however our process ends. Linux's parent-death signal would
// leave out macOS, and could not clear the scratch folder afterwards.
const supervise = `
exec 4<&0
"$@" </dev/null 4<&- &
server=$!
{ read -r _ <&4; kill -INT $server; } 3<&- &
wait $server
kill $! 2>/dev/null
rm -rf "$SCRATCH"`

// Start makes the cluster if it is new, and returns once it takes connections.
func Start(ctx context.Context, opts Options) (_ *Server, err error) {
	// A socket's path is limited to about 100 bytes, which rules out both
	// the data folder and TMPDIR.
	scratch, err := os.MkdirTemp("/tmp", "allot-postgres-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(scratch)
		}
	}()
	s := &Server{dir: opts.Dir, scratch: scratch, port: opts.Port, done: make(chan struct{})}
	durable := opts.Dir != ""
	if !durable {
		s.dir = filepath.Join(scratch, "cluster")
	}

	c, err := openCluster(ctx, s.dir)
	if err != nil {
		return nil, err
	}
	defer c.close()
	if err := c.own(scratch); err != nil {
		return nil, err
	}
	if s.password, err = c.prepare(ctx, durable); err != nil {
		return nil, err
	}
	if err := s.launch(c, durable); err != nil {
		return nil, err
	}
	if err := s.awaitReady(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) launch(c *cluster, durable bool) error {
	log, err := os.OpenFile(s.logPath(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	args := []string{"-c", supervise, "sh", filepath.Join(c.bin, "postgres"), "-D", c.childPath("data"), "-k", s.scratch}
	if s.port != 0 {
		args = append(args, "-h", "127.0.0.1", "-p", strconv.Itoa(s.port))
	} else {
		args = append(args, "-h", "")
	}
	for _, setting := range settings(durable) {
		args = append(args, "-c", setting)
	}
	cmd := c.command("/bin/sh", args...)
	cmd.Env = append(cmd.Env, "SCRATCH="+s.scratch)
	cmd.Stdout, cmd.Stderr = log, log
	if s.lease, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start PostgreSQL: %w", err)
	}
	go func() {
		_ = cmd.Wait() // The log says why.
		close(s.done)
	}()
	return nil
}

func settings(durable bool) []string {
	return []string{
		"fsync=" + strconv.FormatBool(durable),
		"synchronous_commit=on",
		"max_connections=300",
		"shared_buffers=512MB",
		"work_mem=16MB",
		"wal_level=minimal", // Nothing replicates from this server.
		"max_wal_senders=0",
		"max_wal_size=2GB",
		"checkpoint_timeout=15min",
		"random_page_cost=1.1",
		"jit=off", // Compiling a plan takes longer than any of our queries.
		"max_parallel_workers_per_gather=0",
		"log_checkpoints=off",
		"log_min_error_statement=panic", // Statements carry users' data.
	}
}

func (s *Server) awaitReady(ctx context.Context) error {
	for {
		conn, err := pgconn.Connect(ctx, s.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Code, "28") {
			return fmt.Errorf("the PostgreSQL server refused the password kept in %s: %s", s.dir, refusal.Message)
		}
		select {
		case <-s.done:
			return s.Err()
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// URL is the connection string of one database. It includes the password.
func (s *Server) URL(database string) string {
	u := url.URL{Scheme: "postgres", User: url.UserPassword(superuser, s.password), Path: "/" + database}
	if s.port != 0 {
		u.Host, u.RawQuery = "127.0.0.1:"+strconv.Itoa(s.port), "sslmode=disable"
	} else {
		u.RawQuery = "host=" + s.scratch + "&port=5432&sslmode=disable"
	}
	return u.String()
}

// Database creates the named database if it is missing, and returns its URL.
func (s *Server) Database(ctx context.Context, name string) (string, error) {
	conn, err := pgx.Connect(ctx, s.URL("postgres"))
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	}
	if err != nil {
		return "", fmt.Errorf("create database %s: %w", name, err)
	}
	return s.URL(name), nil
}

// PID is the server's main process. SIGQUIT to it is a crash, after which
// Stop and Start bring the same folder back.
func (s *Server) PID() (int, error) {
	text, err := os.ReadFile(filepath.Join(s.dir, "data", "postmaster.pid"))
	if err != nil {
		return 0, err
	}
	first, _, _ := strings.Cut(string(text), "\n")
	return strconv.Atoi(first)
}

// Stop shuts the server down cleanly and waits for it.
func (s *Server) Stop() {
	_ = s.lease.Close()
	<-s.done
}

// Done is closed when the server has ended, for whatever reason.
func (s *Server) Done() <-chan struct{} { return s.done }

// Err says in one line why the server has ended.
func (s *Server) Err() error {
	log, _ := os.ReadFile(s.logPath())
	return fmt.Errorf("the PostgreSQL server stopped: %s (its log is %s)", cause(log), s.logPath())
}

func (s *Server) logPath() string { return filepath.Join(s.dir, "postgres.log") }

// cause picks the line of a PostgreSQL program's output that says what went wrong.
func cause(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	for _, line := range lines {
		if strings.Contains(line, "could not") || strings.Contains(line, "error:") || strings.Contains(line, "PANIC:") {
			return line
		}
	}
	return lines[len(lines)-1]
}
