package harness

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	temporal "go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/logging"
)

// Patience is how long a test waits for what should take a moment, and Poll how often it looks.
const (
	Patience = 90 * time.Second
	Poll     = 50 * time.Millisecond
)

// Dev starts an `allot dev` that ends with the test. It takes seconds, so prefer Shared.
func Dev(t testing.TB, opts Options) *Allot {
	t.Helper()
	return Run(t, "dev", opts)
}

// Run starts "dev", "serve" or "worker" for the length of the test, and shows its log if the test fails.
func Run(t testing.TB, command string, opts Options) *Allot {
	t.Helper()
	a, err := Start(t.Context(), command, opts)
	require.NoError(t, err)
	t.Cleanup(a.Close)
	a.showLogOnFailure(t)
	return a
}

func (p *Process) showLogOnFailure(t testing.TB) {
	t.Cleanup(func() {
		if log := p.Log(); t.Failed() {
			t.Logf("the end of the log of %v:\n%s", p.Args, log[max(0, len(log)-8000):])
		}
	})
}

// sharedSecret is the value of ALLOT_SECRET_TEST on the shared instance.
const sharedSecret = "whsec_YWxsb3QtZW5kLXRvLWVuZC10ZXN0LXNlY3JldA=="

var (
	shared      *Allot
	startShared = sync.OnceValue(func() (err error) {
		shared, err = Start(context.Background(), "dev", Options{Env: []string{"ALLOT_SECRET_TEST=" + sharedSecret}})
		return err
	})
	workspaces atomic.Int64
)

// Shared is one `allot dev` for every test of a package whose TestMain calls Main. A test keeps to a
// Workspace of its own there, and never stops it. Its mail goes to Dir/mail.
func Shared(t testing.TB) *Allot {
	t.Helper()
	require.NoError(t, startShared())
	shared.showLogOnFailure(t)
	return shared
}

// Main runs a package's tests, and then ends the shared instance.
func Main(m *testing.M) {
	m.Run()
	if shared != nil {
		shared.Close()
	}
}

// Workspace makes an empty workspace, and returns its id and a client with an admin key.
func (a *Allot) Workspace(t testing.TB) (string, *client.Client) {
	t.Helper()
	made, err := a.Client().CreateWorkspace(t.Context(), fmt.Sprintf("w%d", workspaces.Add(1)))
	require.NoError(t, err)
	return made.ID, client.New(a.URL, made.Key)
}

// Temporal connects to its Temporal for the length of the test.
func (a *Allot) Temporal(t testing.TB) temporal.Client {
	t.Helper()
	c, err := temporal.NewLazyClient(temporal.Options{HostPort: a.TemporalAddress, Logger: logging.Temporal(zap.NewNop())})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// Command runs allot to its end, with extra NAME=value settings.
func Command(t testing.TB, env []string, args ...string) Outcome {
	t.Helper()
	binary, err := Binary()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()

	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = Environment(append([]string{"ALLOT_DATA=" + t.TempDir()}, env...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // The exit code says the same.
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
