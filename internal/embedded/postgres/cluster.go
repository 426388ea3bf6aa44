package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A cluster is a server's folder, locked, with the programs and the account that fit it.
type cluster struct {
	dir     *os.File
	bin     string
	account *syscall.Credential // nil unless we are root
}

func openCluster(ctx context.Context, path string) (_ *cluster, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	c := &cluster{}
	if c.dir, err = os.Open(path); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	if err := c.lock(ctx); err != nil {
		return nil, err
	}
	if c.account, err = accountFor(c.dir); err != nil {
		return nil, err
	}
	version, _ := os.ReadFile(c.path("data/PG_VERSION"))
	major, _ := strconv.Atoi(strings.TrimSpace(string(version)))
	if c.bin, err = Programs(ctx, major); err != nil {
		return nil, err
	}
	return c, c.own(path)
}

// lock waits for an earlier server to finish. Every PostgreSQL process
// inherits the lock, so it is free only once the last of them has ended.
func (c *cluster) lock(ctx context.Context) error {
	giveUp := time.After(time.Minute)
	for {
		err := syscall.Flock(int(c.dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-giveUp:
			return fmt.Errorf("another PostgreSQL server is still using %s: stop it first", c.dir.Name())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (c *cluster) close() { _ = c.dir.Close() }

// prepare makes the folder ready to start from, and returns its password.
func (c *cluster) prepare(ctx context.Context, durable bool) (string, error) {
	if _, err := os.Stat(c.path("data")); errors.Is(err, fs.ErrNotExist) {
		if err := c.create(durable); err != nil {
			return "", err
		}
	}
	// We hold the lock, so this is left from a crash. PostgreSQL would
	// refuse to start if the process id in it had been used again.
	if err := os.RemoveAll(c.path("data/postmaster.pid")); err != nil {
		return "", err
	}
	password, err := os.ReadFile(c.path("password"))
	return string(password), errors.Join(err, ctx.Err())
}

// create runs initdb beside its final place, so that an interrupted first run leaves no half cluster.
func (c *cluster) create(durable bool) error {
	err := errors.Join(
		os.RemoveAll(c.path("new")),
		os.WriteFile(c.path("password"), []byte(rand.Text()), 0o600),
		c.own(c.path("password")),
	)
	if err != nil {
		return err
	}
	args := []string{
		"--pgdata", c.childPath("new"), "--username", superuser, "--pwfile", c.childPath("password"),
		"--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C",
	}
	if !durable {
		args = append(args, "--no-sync")
	}
	output, err := c.command(filepath.Join(c.bin, "initdb"), args...).CombinedOutput()
	switch {
	case errors.Is(err, fs.ErrPermission) && c.account != nil:
		return fmt.Errorf("the PostgreSQL in %s cannot run as root, and other accounts cannot reach it: install it system-wide, or run as an ordinary user", c.bin)
	case err != nil:
		return fmt.Errorf("create a PostgreSQL cluster in %s: %w: %s", c.dir.Name(), err, cause(output))
	}
	return os.Rename(c.path("new"), c.path("data"))
}

// command runs as the cluster's account, without our environment and its
// secrets, and in its own process group so that Ctrl-C stops Allot first.
func (c *cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC"}
	cmd.ExtraFiles = []*os.File{c.dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.account, Setpgid: true}
	return cmd
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir.Name(), name) }

// childPath is how a command names a file of the cluster. Under another
// account it may not pass through the parent folders (/root, for one), so it
// goes in by the open folder that it inherited, and no permission is loosened.
func (c *cluster) childPath(name string) string {
	if c.account != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return c.path(name)
}

func (c *cluster) own(path string) error {
	if c.account == nil {
		return nil
	}
	return os.Lchown(path, int(c.account.Uid), int(c.account.Gid))
}

// accountFor picks who runs the server when we are root, which PostgreSQL refuses to be.
func accountFor(dir *os.File) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	info, err := dir.Stat()
	if err != nil {
		return nil, err
	}
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
		return &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if u, err := user.Lookup(name); err == nil {
			uid, _ := strconv.Atoi(u.Uid)
			gid, _ := strconv.Atoi(u.Gid)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("there is no account named postgres or nobody to run PostgreSQL: add one, or run as an ordinary user")
}
