// Package sameuser keeps a loopback port from the other users of the machine. It asks the system who
// owns the other end of each new connection, so clients need no key and calls cost nothing extra.
package sameuser

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"
)

// errNoOwner is the answer for a socket that has been closed, or that this process may not see.
var errNoOwner = errors.New("the socket has no known owner")

// Check returns why this system cannot tell who is connecting, or nil if it can.
func Check() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err
	}
	defer conn.Close()
	uid, err := owner(addrPort(conn.LocalAddr()), addrPort(conn.RemoteAddr()))
	if err == nil && uid != os.Geteuid() {
		return fmt.Errorf("the system says that a socket of user %d belongs to user %d", os.Geteuid(), uid)
	}
	return err
}

// Only returns a listener that closes each connection that is not from this process's user or root.
// Where Check fails, that is every connection.
func Only(tcp net.Listener, log *zap.Logger) net.Listener {
	return &listener{Listener: tcp, uid: os.Geteuid(), log: log, warnings: rate.Sometimes{Interval: time.Minute}}
}

type listener struct {
	net.Listener
	uid      int
	log      *zap.Logger
	warnings rate.Sometimes
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		uid, err := owner(addrPort(conn.RemoteAddr()), addrPort(conn.LocalAddr()))
		if err == nil && (uid == l.uid || uid == 0) {
			return conn, nil
		}
		_ = conn.Close()
		if err == nil {
			err = fmt.Errorf("it is from user %d, and only user %d and root may connect", uid, l.uid)
		}
		// A script that waits for the port connects and leaves at once, which is worth no warning.
		if !errors.Is(err, errNoOwner) {
			l.warnings.Do(func() { l.log.Warn("refused a connection", zap.Stringer("address", l.Addr()), zap.Error(err)) })
		}
	}
}

func addrPort(address net.Addr) netip.AddrPort {
	tcp := address.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(tcp.Addr().Unmap(), tcp.Port())
}
