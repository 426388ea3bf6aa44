package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
)

// listeningPorts returns the TCP ports on which a process listens.
func listeningPorts(t *testing.T, pid int) (ports []string) {
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	require.NoError(t, err)
	open := map[string]bool{}
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // It may have been closed since.
		open[target] = true
	}
	for _, path := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(path) // The kernel may have no IPv6.
		for line := range strings.Lines(string(table)) {
			const local, state, inode, listening = 1, 3, 9, "0A"
			if row := strings.Fields(line); row[state] == listening && open["socket:["+row[inode]+"]"] {
				port, err := strconv.ParseUint(row[local][len(row[local])-4:], 16, 16)
				require.NoError(t, err)
				ports = append(ports, fmt.Sprint(port))
			}
		}
	}
	return ports
}

func TestEveryPortOfDevsTemporalAdmitsOnlyItsOwnUser(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	// A gRPC server speaks first, with the nine bytes that head its settings.
	greeting := func(port string, account *syscall.Credential) []byte {
		client := exec.CommandContext(t.Context(), "bash", "-c", `exec head -c 9 <"/dev/tcp/127.0.0.1/$0"`, port)
		client.Dir, client.SysProcAttr = "/", &syscall.SysProcAttr{Credential: account}
		heard, err := client.Output()
		require.NoError(t, err)
		return heard
	}

	ports := listeningPorts(t, a.PID())
	require.Len(t, ports, 4, "HTTP, and Temporal's frontend, history and matching")
	for _, port := range ports {
		if strings.HasSuffix(a.URL, ":"+port) {
			continue
		}
		assert.Len(t, greeting(port, nil), 9, port)
		if os.Geteuid() == 0 { // Nobody else can run a client as another user.
			assert.Empty(t, greeting(port, &syscall.Credential{Uid: 40_000, Gid: 40_000}), port)
		}
	}
}
