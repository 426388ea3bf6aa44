// Package harness runs the real allot program on loopback, for tests, benchmarks and fault runs.
package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Root is the folder of this checkout.
var Root = sync.OnceValue(func() string {
	module, _ := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(module)))
})

// Binary is ALLOT_BIN, or else bin/allot brought up to date, which is quick if it already is.
var Binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("ALLOT_BIN"); path != "" {
		return filepath.Abs(path)
	}
	// Test binaries run side by side, and one link is enough for them all.
	lock, err := os.Open(filepath.Join(Root(), "cmd", "allot"))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	// The flags are the Makefile's. Without debug information the link takes a third of the time.
	build := exec.Command("go", "build", "-ldflags=-w", "-o", "bin/allot", "./cmd/allot")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build allot: %w\n%s", err, output)
	}
	return filepath.Join(Root(), "bin", "allot"), nil
})

var givenPorts sync.Map

// FreePort returns an unused loopback port. It lies below the range that the kernel gives to
// outgoing connections, so that it stays free while its server restarts.
func FreePort() (int, error) {
	var err error
	for range 100 {
		port := 10_000 + rand.IntN(22_000)
		if _, given := givenPorts.LoadOrStore(port, true); given {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("find a free port: %w", err)
}

// FreeAddress is FreePort with its host.
func FreeAddress() (string, error) {
	port, err := FreePort()
	return "127.0.0.1:" + strconv.Itoa(port), err
}

// Environment is ours without the settings that would point allot at someone's real servers, and then with extra.
func Environment(extra ...string) []string {
	var env []string
	for _, variable := range os.Environ() {
		setting := strings.HasPrefix(variable, "ALLOT_") || strings.HasPrefix(variable, "TEMPORAL_") || strings.HasPrefix(variable, "DATABASE_URL=")
		if !setting || strings.HasPrefix(variable, "ALLOT_POSTGRES_BIN=") {
			env = append(env, variable)
		}
	}
	return append(append(env, "TEMPORAL_CONFIG_FILE="+os.DevNull), extra...)
}
