// Package mailtest gives tests an SMTP server on loopback, and reads mail as a mail program would.
package mailtest

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// Options says what the server offers. The zero value is plain SMTP with no login.
type Options struct {
	StartTLS, ImplicitTLS bool
	// Password, if set, is required of the user "allot".
	Password string
	// Token, if set, is required of the user "allot@example.com" through XOAUTH2.
	Token string
}

// Server keeps the mail that it is sent.
type Server struct {
	// Address is its host and port.
	Address string
	// Roots trusts its certificate.
	Roots *x509.CertPool

	password, token string

	mu     sync.Mutex
	down   bool
	refuse map[string]int
	turned int
	mails  []Mail
	// reply is the answer to command.
	command, reply string
}

// Start serves until the test ends.
func Start(t testing.TB, options Options) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &Server{Address: listener.Addr().String(), Roots: x509.NewCertPool(), password: options.Password, token: options.Token, refuse: map[string]int{}}
	listener = gate{listener, s}

	https := httptest.NewTLSServer(nil) // started only for its certificate for 127.0.0.1
	https.Close()
	s.Roots.AddCert(https.Certificate())
	secure := &tls.Config{Certificates: https.TLS.Certificates}

	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{Server: s, conn: c}, nil }))
	server.ErrorLog, server.AllowInsecureAuth = log.New(io.Discard, "", 0), true
	if options.StartTLS {
		server.TLSConfig = secure
	}
	if options.ImplicitTLS {
		listener = tls.NewListener(listener, secure)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// SetDown makes the server hang up on every caller, or stop doing so.
func (s *Server) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

// TurnedAway counts the callers that it has hung up on.
func (s *Server) TurnedAway() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.turned
}

// Refuse makes the server answer a recipient with an SMTP code.
func (s *Server) Refuse(recipient string, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refuse[recipient] = code
}

// Reply makes the server answer MAIL, RCPT or the end of DATA with a line such as "550 5.1.1 Unknown".
// It replaces any earlier one.
func (s *Server) Reply(command, line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.command, s.reply = command, line
}

func (s *Server) replyTo(command string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if command != s.command {
		return nil
	}
	digits, text, _ := strings.Cut(s.reply, " ")
	code, _ := strconv.Atoi(digits)
	return &smtp.SMTPError{Code: code, EnhancedCode: smtp.NoEnhancedCode, Message: text}
}

// To returns the mail that an address has been sent.
func (s *Server) To(recipient string) []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.mails), func(m Mail) bool { return m.Recipient != recipient })
}

type gate struct {
	net.Listener
	server *Server
}

func (g gate) Accept() (net.Conn, error) {
	conn, err := g.Listener.Accept()
	g.server.mu.Lock()
	defer g.server.mu.Unlock()
	if err == nil && g.server.down {
		g.server.turned++
		_ = conn.Close()
	}
	return conn, err
}

type session struct {
	*Server
	conn      *smtp.Conn
	loggedIn  bool
	recipient string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain, "XOAUTH2"} }
func (*session) Reset()                   {}
func (*session) Logout() error            { return nil }

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if mechanism == "XOAUTH2" {
		return s, nil
	}
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.loggedIn = user == "allot" && password == s.password; !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

// Next is the one step of XOAUTH2.
func (s *session) Next(response []byte) (challenge []byte, done bool, err error) {
	if s.loggedIn = s.token != "" && string(response) == "user=allot@example.com\x01auth=Bearer "+s.token+"\x01\x01"; !s.loggedIn {
		err = smtp.ErrAuthFailed
	}
	return nil, true, err
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if s.password+s.token != "" && !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return s.replyTo("MAIL")
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if err := s.replyTo("RCPT"); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if code := s.refuse[to]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "not this mailbox"}
	}
	s.recipient = to
	return nil
}

func (s *session) Data(r io.Reader) error {
	mail, err := Parse(r)
	if err = cmp.Or(err, s.replyTo("DATA")); err != nil {
		return err
	}
	mail.Recipient = s.recipient
	_, mail.Encrypted = s.conn.TLSConnectionState()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mails = append(s.mails, mail)
	return nil
}
