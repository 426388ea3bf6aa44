package sameuser

import (
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func listen(t *testing.T) net.Listener {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = tcp.Close() })
	return tcp
}

// greet says hello to each connection that the listener admits.
func greet(l net.Listener) {
	for {
		conn, err := l.Accept()
		if err != nil {
			return
		}
		_, _ = io.WriteString(conn, "hello")
		_ = conn.Close()
	}
}

// hear returns what a process of the user is sent when it connects to the listener's port.
func hear(t *testing.T, uid int, host string, l net.Listener) string {
	client := exec.CommandContext(t.Context(), "bash", "-c", `exec cat <"/dev/tcp/$0/$1"`, host, strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	if client.Dir = "/"; uid != os.Geteuid() {
		client.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(uid)}}
	}
	heard, err := client.Output()
	require.NoError(t, err)
	return string(heard)
}

func TestOnlyTheListenersUserIsAdmitted(t *testing.T) {
	require.NoError(t, Check())
	// Only root can run a client as someone else. Any other user can give the listener another user.
	user := os.Geteuid()
	if user == 0 {
		user = 40_000
	}
	core, logs := observer.New(zap.WarnLevel)
	own, others := Only(listen(t), zap.New(core)).(*listener), Only(listen(t), zap.New(core)).(*listener)
	own.uid, others.uid = user, user+1
	go greet(own)
	go greet(others)

	assert.Equal(t, "hello", hear(t, user, "127.0.0.1", own))
	assert.Equal(t, "hello", hear(t, os.Geteuid(), "127.0.0.1", own), "root is admitted too")
	assert.Empty(t, hear(t, user, "127.0.0.1", others))
	assert.Empty(t, hear(t, user, "127.0.0.1", others))
	require.Equal(t, 1, logs.Len(), "refusals do not flood the log")
	assert.Contains(t, logs.All()[0].ContextMap()["error"], "it is from user "+strconv.Itoa(user))

	if _, err := os.Stat("/proc/net/tcp6"); err == nil {
		assert.Equal(t, "hello", hear(t, user, "::ffff:127.0.0.1", own), "an IPv6 socket may connect to an IPv4 address")
		assert.Empty(t, hear(t, user, "::ffff:127.0.0.1", others))
	}
}

// Linux lists a closed socket as root's, and what it sent can still be read.
func TestAClientThatSendsAndLeavesIsNotAdmitted(t *testing.T) {
	l := Only(listen(t), zap.NewNop())
	left, err := net.Dial("tcp", l.Addr().String())
	require.NoError(t, err)
	_, err = io.WriteString(left, "a request")
	require.NoError(t, err)
	require.NoError(t, left.Close())
	stayed, err := net.Dial("tcp", l.Addr().String())
	require.NoError(t, err)
	defer stayed.Close()

	admitted, err := l.Accept()
	require.NoError(t, err)
	defer admitted.Close()
	assert.Equal(t, stayed.LocalAddr().String(), admitted.RemoteAddr().String())
}
