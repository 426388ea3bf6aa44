package harness

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/devdir"
)

// Options says how to run allot. The zero value is enough for dev.
type Options struct {
	// Args follow the command. Env holds NAME=value pairs.
	Args, Env []string
	// Key is the root key: a random one unless set.
	Key string
	// Dir is dev's data folder: a temporary one, which Close removes, unless set.
	Dir string
	// DatabaseURL and TemporalAddress are where serve and worker connect.
	DatabaseURL, TemporalAddress string
}

// Allot is a running `allot dev`, `allot serve` or `allot worker`.
type Allot struct {
	Process
	// Info has its URL, root Key, TemporalAddress and DatabaseURL. Only dev's DatabaseURL changes on a restart.
	devdir.Info
	// Dir is dev's data folder.
	Dir string

	ownsDir bool
}

// Start runs the command "dev", "serve" or "worker" on free ports, and waits until it is ready.
// A worker is not ready while Temporal is down; New and Launch start one without waiting.
func Start(ctx context.Context, command string, opts Options) (*Allot, error) {
	a, err := New(command, opts)
	if err != nil {
		return nil, err
	}
	if err := a.Restart(ctx); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// New prepares a command without starting it.
func New(command string, opts Options) (*Allot, error) {
	binary, err := Binary()
	if err != nil {
		return nil, err
	}
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	a := &Allot{Dir: opts.Dir, Info: devdir.Info{
		URL: "http://" + address, Key: cmp.Or(opts.Key, rand.Text()),
		DatabaseURL: opts.DatabaseURL, TemporalAddress: opts.TemporalAddress,
	}}
	a.Path, a.Args, a.Env = binary, []string{command, "--listen", address}, []string{"ALLOT_ROOT_KEY=" + a.Key}

	// Without an address, serve gets one where nothing listens, and never someone's own Temporal.
	if a.TemporalAddress == "" {
		if a.TemporalAddress, err = FreeAddress(); err != nil {
			return nil, err
		}
	}
	if command == "dev" {
		if a.ownsDir = a.Dir == ""; a.ownsDir {
			if a.Dir, err = os.MkdirTemp("", "allot-dev-"); err != nil {
				return nil, err
			}
		}
		a.Args = append(a.Args, "--data", a.Dir, "--temporal-listen", a.TemporalAddress)
	} else {
		a.Env = append(a.Env, "DATABASE_URL="+a.DatabaseURL, "TEMPORAL_ADDRESS="+a.TemporalAddress)
	}
	a.Args, a.Env = append(a.Args, opts.Args...), append(a.Env, opts.Env...)
	return a, nil
}

// Restart starts it on the same ports and folder, after Kill or Stop, and waits until it is ready.
func (a *Allot) Restart(ctx context.Context) error {
	if err := a.Launch(); err != nil {
		return err
	}
	return a.Await(ctx, func(ctx context.Context) error {
		if _, err := a.Get(ctx, "/readyz"); err != nil || a.Dir == "" {
			return err
		}
		info, err := devdir.Read(a.Dir)
		a.DatabaseURL = info.DatabaseURL
		return err
	})
}

// Get reads a page such as /readyz or /metrics, with the root key. A status other than 200 is an error as well.
func (a *Allot) Get(ctx context.Context, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL+path, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+a.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = errors.Join(err, fmt.Errorf("%s: %s: %s", path, response.Status, body))
	}
	return string(body), err
}

// Client calls it with the root key, which is the admin of the workspace default.
func (a *Allot) Client() *client.Client { return client.New(a.URL, a.Key) }

// Close kills it, waits for its PostgreSQL to follow, and removes a temporary data folder.
func (a *Allot) Close() {
	if cmd, _ := a.current(); cmd != nil {
		a.Kill()
	}
	if a.Dir == "" {
		return
	}
	if cluster, err := os.Open(filepath.Join(a.Dir, "postgres")); err == nil {
		_ = syscall.Flock(int(cluster.Fd()), syscall.LOCK_EX) // Held by each of PostgreSQL's processes.
		_ = cluster.Close()
	}
	if a.ownsDir {
		_ = os.RemoveAll(a.Dir)
	}
}
