package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// PgBouncer runs a real PgBouncer in front of a database until the test ends, and returns the
// connection string that goes through it. The settings are lines of its [pgbouncer] section.
func PgBouncer(t testing.TB, url, settings string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer") // Debian's, which is only on root's PATH
	}
	require.NoError(t, err, "run scripts/need pgbouncer")
	server, err := pgconn.ParseConfig(url)
	require.NoError(t, err)

	dir, err := os.MkdirTemp("/tmp", "allot-pgbouncer-") // a socket's path must be short
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	ini := filepath.Join(dir, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(ini, fmt.Appendf(nil, `[databases]
pooled = host=%s port=%d dbname=%s user=%s password=%s
[pgbouncer]
unix_socket_dir = %s
listen_port = 6432
auth_type = any
%s
`, server.Host, server.Port, server.Database, server.User, server.Password, dir, settings), 0o600))

	cmd := exec.CommandContext(t.Context(), program, ini)
	if os.Geteuid() == 0 {
		runAsOwnerOf(t, cmd, server.Host, dir, ini)
	}
	cmd.Stderr = t.Output()
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	require.Eventually(t, func() bool {
		conn, err := net.Dial("unix", filepath.Join(dir, ".s.PGSQL.6432"))
		return err == nil && conn.Close() == nil
	}, time.Minute, 10*time.Millisecond, "PgBouncer did not start")
	return fmt.Sprintf("host=%s port=6432 dbname=pooled user=%s", dir, server.User)
}

// runAsOwnerOf gives a command and its files to the owner of PostgreSQL's private socket folder.
// PgBouncer refuses to run as root.
func runAsOwnerOf(t testing.TB, cmd *exec.Cmd, socketDir string, files ...string) {
	info, err := os.Stat(socketDir)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	for _, file := range files {
		require.NoError(t, os.Chown(file, int(owner.Uid), int(owner.Gid)))
	}
}
