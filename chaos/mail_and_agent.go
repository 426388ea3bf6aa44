package main

import (
	"context"
	"hash/crc32"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/allot/allot/chaos/check"
)

// faultyListener is a listener that hangs up on every caller while it is shut.
type faultyListener struct {
	net.Listener
	shut atomic.Bool
}

func listenFaulty(ctx context.Context) (*faultyListener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	return &faultyListener{Listener: listener}, err
}

func (g *faultyListener) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil || !g.shut.Load() {
			return conn, err
		}
		_ = conn.Close()
	}
}

// mailbox is an SMTP server that keeps what it is sent.
type mailbox struct {
	*faultyListener
	mu    sync.Mutex
	mails []check.Mail
}

func startMailbox(ctx context.Context) (*mailbox, error) {
	g, err := listenFaulty(ctx)
	if err != nil {
		return nil, err
	}
	box := &mailbox{faultyListener: g}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{box: box}, nil }))
	go func() { _ = server.Serve(g) }() // It ends with the listener.
	return box, nil
}

func (m *mailbox) received() []check.Mail {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.mails)
}

// delivery is one SMTP session.
type delivery struct {
	box *mailbox
	to  string
}

func (d *delivery) Mail(string, *smtp.MailOptions) error { return nil }
func (d *delivery) Reset()                               {}
func (d *delivery) Logout() error                        { return nil }

func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error {
	d.to = to
	return nil
}

var ticketLink = regexp.MustCompile(`/tickets/([\w%-]+)`)

func (d *delivery) Data(text io.Reader) error {
	message, err := mail.ReadMessage(text)
	if err != nil {
		return err
	}
	// Decoding the parts as one leaves their headers alone.
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if err != nil {
		return err
	}
	got := check.Mail{ID: message.Header.Get("Message-ID"), To: d.to}
	for _, link := range ticketLink.FindAllSubmatch(body, -1) {
		if id, err := url.PathUnescape(string(link[1])); err == nil && !slices.Contains(got.Tickets, id) {
			got.Tickets = append(got.Tickets, id)
		}
	}
	d.box.mu.Lock()
	defer d.box.mu.Unlock()
	d.box.mails = append(d.box.mails, got)
	return nil
}

// startAgent serves a webhook agent that mostly does the work, and otherwise hands it back,
// refuses it, or lets it time out. A call that is repeated gets the same treatment.
func startAgent(ctx context.Context) (*faultyListener, error) {
	g, err := listenFaulty(ctx)
	if err != nil {
		return nil, err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch crc32.ChecksumIEEE([]byte(r.Header.Get("Webhook-Id"))) % 8 {
		case 0:
			_, _ = io.WriteString(w, `{"hand_back": "This needs a person."}`)
		case 1:
			w.WriteHeader(http.StatusBadRequest)
		case 2:
			w.WriteHeader(http.StatusAccepted)
		default:
			_, _ = io.WriteString(w, `{"output": {"draft": "done"}}`)
		}
	})}
	// A kept connection would get past a shut listener.
	server.SetKeepAlivesEnabled(false)
	go func() { _ = server.Serve(g) }() // It ends with the listener.
	return g, nil
}
