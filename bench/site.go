package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"
	temporal "go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/embedded/postgres"
	"github.com/allot/allot/internal/logging"
)

// site is a running allot program with a database of its own.
type site struct {
	*harness.Allot
	// workspace is the one named default.
	workspace  workspace
	db         *pgxpool.Pool
	workspaces int
	// profiler is the address of Go's profiler, if the relay is paused.
	profiler string
}

// workspace is where to send a workspace's requests.
type workspace struct{ id, url, key string }

// dev starts allot dev, with its relay and worker on.
func (b *bench) dev() *site { return b.launch("dev", harness.Options{}) }

// paused starts allot serve without its relay and worker.
func (b *bench) paused() *site {
	profiler := must(harness.FreeAddress())
	s := b.launch("serve", harness.Options{
		DatabaseURL: b.database(), Args: []string{"--no-worker", "--pprof", profiler},
		Env: []string{"ALLOT_WORKSPACE_W1__SECRET_HOOK=" + hookSecret, "ALLOT_WORKSPACE_W2__SECRET_HOOK=" + hookSecret}, // for the two offices of a mix
	})
	s.profiler = profiler
	return s
}

// apart starts allot serve with its relay and worker, and with Temporal in another process.
func (b *bench) apart() *site {
	host := b.dev()
	must(host.Namespace(b.ctx, "apart")).Close()
	return b.launch("serve", harness.Options{DatabaseURL: b.database(), TemporalAddress: host.TemporalAddress, Env: []string{"TEMPORAL_NAMESPACE=apart"}})
}

// database starts a PostgreSQL that is set up as that of allot dev.
func (b *bench) database() string {
	server := must(postgres.Start(b.ctx, postgres.Options{Dir: filepath.Join(b.folder(), "postgres")}))
	b.later(server.Stop)
	return must(server.Database(b.ctx, "allot"))
}

// beside starts a second process on the same PostgreSQL and Temporal.
func (b *bench) beside(s *site) workspace {
	return b.launch("serve", harness.Options{Key: s.Key, DatabaseURL: s.DatabaseURL, TemporalAddress: s.TemporalAddress}).workspace
}

func (b *bench) launch(command string, options harness.Options) *site {
	allot := must(harness.Start(b.ctx, command, options))
	b.later(func() {
		select {
		case <-allot.Done():
			log.Printf("allot %s ended before its time:\n%s", command, allot.Log())
		default:
		}
		allot.Close()
	})
	db := must(pgxpool.New(b.ctx, allot.DatabaseURL))
	b.later(db.Close)
	return &site{Allot: allot, workspace: workspace{"default", allot.URL, allot.Key}, db: db}
}

// restart returns a connection to the default workspace of a new process.
func (b *bench) restart(s *site) *conn {
	check(s.Stop())
	check(s.Restart(b.ctx))
	return b.dial(s.workspace)
}

func (b *bench) newWorkspace(s *site) workspace {
	s.workspaces++
	id := "w" + count(s.workspaces)
	made := b.dial(s.workspace).post("/v1/workspaces", client.NewWorkspace{ID: id})
	return workspace{id, s.URL, decode[client.CreatedWorkspace](made).Key}
}

// staff applies the team's workspace file, and returns the connection that did so.
func (b *bench) staff(w workspace, t *team) *conn {
	c := b.dial(w)
	c.post("/v1/apply", t.file)
	return c
}

func (b *bench) temporal(s *site) temporal.Client {
	c := must(temporal.DialContext(b.ctx, temporal.Options{
		HostPort: s.TemporalAddress, Logger: logging.Temporal(zap.NewNop()),
		ConnectionOptions: temporal.ConnectionOptions{GrpcCompression: &temporal.GrpcCompressionNone{}}, // as allot's own, on loopback
	}))
	b.later(c.Close)
	return c
}

func (b *bench) folder() string {
	folder := must(os.MkdirTemp("", "allot-bench-"))
	b.later(func() { _ = os.RemoveAll(folder) })
	return folder
}
