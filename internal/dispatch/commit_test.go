package dispatch_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
)

// cutter stands between a process and PostgreSQL, and once cuts the connection that writes an assignment.
type cutter struct {
	armed atomic.Bool
	// deliver lets the commit through, so that only its answer is lost.
	deliver bool
}

func (c *cutter) listen(t *testing.T, url string) string {
	config, err := pgconn.ParseConfig(url)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			network, address := pgconn.NetworkAddress(config.Host, config.Port)
			if server, err := new(net.Dialer).DialContext(t.Context(), network, address); err == nil {
				go c.relay(client, server)
			}
		}
	}()
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", config.User, config.Password, listener.Addr(), config.Database)
}

func (c *cutter) relay(client, server net.Conn) {
	answered := make(chan struct{})
	go func() {
		_, _ = io.Copy(client, server)
		close(answered)
	}()
	defer func() { _, _ = client.Close(), server.Close() }()
	for buffer := make([]byte, 1<<20); ; {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		if !bytes.Contains(buffer[:n], []byte(`"kind":"assigned"`)) || !c.armed.CompareAndSwap(true, false) {
			_, _ = server.Write(buffer[:n])
			continue
		}
		if _ = client.Close(); c.deliver {
			_, _ = server.Write(buffer[:n])
			<-answered
		}
		return
	}
}

func TestACutCommitTakesEffectExactlyOnce(t *testing.T) {
	t.Parallel()
	for _, deliver := range []bool{false, true} {
		t.Run(fmt.Sprint("delivered ", deliver), func(t *testing.T) {
			t.Parallel()
			c := &cutter{deliver: deliver}
			p := start(t, c.listen(t, pgtest.URL(t))).apply(team)
			c.armed.Store(true)

			assert.Equal(t, engine.Name("ana"), p.do(engine.Create{Ticket: ticket("t1", "east")}).Item.Assignee)
			assert.False(t, c.armed.Load(), "the commit was cut")
			assert.Len(t, p.events(engine.EventCreated, engine.EventAssigned), 2)
			assert.Equal(t, engine.Name("bo"), p.do(engine.Create{Ticket: ticket("t2", "east")}).Item.Assignee)
		})
	}
}
