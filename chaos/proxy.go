package main

import (
	"bytes"
	"context"
	"net"
	"sync"
	"sync/atomic"
)

// proxy stands between Allot and PostgreSQL, and cuts connections at the worst moments.
type proxy struct {
	listener net.Listener
	target   string
	relays   sync.WaitGroup
	// Each counter is the number of cuts still to make.
	lostCommits atomic.Int32 // PostgreSQL has committed, and Allot never hears so
	tornWrites  atomic.Int32 // PostgreSQL gets half of a round's writes
	// cuts counts those that were made.
	cuts atomic.Int32
}

// commitDone is the CommandComplete message that answers a COMMIT.
var commitDone = []byte("C\x00\x00\x00\x0bCOMMIT\x00")

// roundBytes is more than any read sends, and less than most rounds write.
const roundBytes = 700

func startProxy(ctx context.Context, target string) (*proxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{listener: listener, target: target}
	p.relays.Go(func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			p.relays.Go(func() { p.relay(ctx, near) })
		}
	})
	return p, nil
}

func (p *proxy) relay(ctx context.Context, near net.Conn) {
	far, err := new(net.Dialer).DialContext(ctx, "tcp", p.target)
	if err != nil {
		_ = near.Close()
		return
	}
	p.relays.Go(func() {
		pass(near, far, func(chunk []byte) int {
			if len(chunk) > roundBytes && p.cut(&p.tornWrites) {
				return len(chunk) / 2
			}
			return len(chunk)
		})
	})
	pass(far, near, func(chunk []byte) int {
		if bytes.Contains(chunk, commitDone) && p.cut(&p.lostCommits) {
			return 0
		}
		return len(chunk)
	})
}

func (p *proxy) cut(left *atomic.Int32) bool {
	n := left.Load()
	if n == 0 || !left.CompareAndSwap(n, n-1) {
		return false
	}
	p.cuts.Add(1)
	return true
}

// pass copies until allow lets less than a whole chunk through, then closes both ends.
func pass(from, to net.Conn, allow func(chunk []byte) int) {
	defer from.Close()
	defer to.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if sent, err := to.Write(buffer[:allow(buffer[:n])]); err != nil || sent < n {
			return
		}
	}
}

// close returns once the processes at both ends have gone.
func (p *proxy) close() {
	_ = p.listener.Close()
	p.relays.Wait()
}
