package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/allot/allot/e2e/harness"
)

func peerFolder() string { return filepath.Join(harness.Root(), "bench", "peer") }

type peerFigures struct {
	P50       float64 `json:"p50_ms"`
	P99       float64 `json:"p99_ms"`
	PerSecond float64 `json:"per_s"`
}

func (p peerFigures) p50() time.Duration { return time.Duration(p.P50 * float64(time.Millisecond)) }
func (p peerFigures) p99() time.Duration { return time.Duration(p.P99 * float64(time.Millisecond)) }

// peer stops Allot, and runs one workload on the peer, over a new Redis that syncs every write.
func (b *bench) peer(workload string) peerFigures {
	b.cleanUp()
	b.installPeer()
	address := must(harness.FreeAddress())
	host, port, _ := net.SplitHostPort(address)
	redis := exec.CommandContext(b.ctx, "redis-server", "--bind", host, "--port", port, "--dir", b.folder(),
		"--appendonly", "yes", "--appendfsync", "always", "--save", "")
	check(redis.Start())
	b.later(func() {
		_ = redis.Process.Kill()
		_ = redis.Wait()
	})
	b.await("Redis to listen", func() bool {
		socket, err := new(net.Dialer).DialContext(b.ctx, "tcp", address)
		return err == nil && socket.Close() == nil
	})
	return decode[peerFigures](b.inPeerFolder("node", "bench.cjs", port, fmt.Sprint(b.scale), workload))
}

func (b *bench) installPeer() {
	for _, program := range []string{"node", "npm", "redis-server"} {
		if _, err := exec.LookPath(program); err != nil {
			failf("the peer needs %s on PATH: run `apt-get install nodejs npm redis-server` or `brew install node redis`", program)
		}
	}
	if _, err := os.Stat(filepath.Join(peerFolder(), "node_modules", "assignment-user-matcher")); err != nil {
		b.inPeerFolder("npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund")
	}
}

func (b *bench) inPeerFolder(program string, args ...string) []byte {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir, cmd.Stderr = peerFolder(), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		failf("%s in %s: %w", program, cmd.Dir, err)
	}
	return out
}
