package harness

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// TemporalCommand finds the `temporal` command on PATH, or where `make tools` puts it.
func TemporalCommand() (string, error) {
	for _, name := range []string{"temporal", filepath.Join(Root(), ".tools", "bin", "temporal")} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the temporal command is not on PATH: run make tools")
}

// OutsideTemporal runs the `temporal` command's own server at an address, with its state in
// memory, for the length of the test.
func OutsideTemporal(t testing.TB, address string) *Process {
	t.Helper()
	path, err := TemporalCommand()
	require.NoError(t, err)
	host, port, err := net.SplitHostPort(address)
	require.NoError(t, err)

	p := &Process{Path: path, Args: []string{"server", "start-dev", "--headless", "--ip", host, "--port", port}}
	require.NoError(t, p.Launch())
	t.Cleanup(p.Kill)
	require.NoError(t, p.Await(t.Context(), func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}))
	return p
}
