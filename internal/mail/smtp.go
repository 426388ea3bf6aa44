package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/allot/allot/internal/outbound"
)

const (
	sendTimeout = 30 * time.Second
	// authRequired is a 5xx reply about our settings, and not about the mail.
	authRequired = 530
)

// server is an SMTP server.
type server struct {
	port        int
	user        *url.Userinfo
	implicitTLS bool
	startTLS    gomail.TLSPolicy
	tls         *tls.Config
}

// parseServer never quotes the URL in an error, since it may hold a password.
func parseServer(address string) (*server, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" || len(u.Path) > 1 || u.Fragment != "" {
		return nil, errors.New("must read smtp://user:password@host:port or smtps://..., with any / ? # or % in the password percent-encoded")
	}
	s := &server{user: u.User, implicitTLS: u.Scheme == "smtps", tls: &tls.Config{ServerName: u.Hostname(), MinVersion: tls.VersionTLS12}}

	defaultPort := "25"
	if s.implicitTLS {
		defaultPort = "465"
	} else if s.user != nil {
		defaultPort = "587"
	}
	if s.port, err = strconv.Atoi(cmp.Or(u.Port(), defaultPort)); err != nil || s.port < 1 || s.port > 65535 {
		return nil, errors.New("the port must be from 1 to 65535")
	}

	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	switch exposed := s.user != nil && !local; {
	case u.RawQuery == "starttls=required", u.RawQuery == "" && exposed:
		s.startTLS = gomail.TLSMandatory
	case u.RawQuery == "":
		s.startTLS = gomail.TLSOpportunistic
	case u.RawQuery != "starttls=off":
		return nil, errors.New("the only options are ?starttls=required and ?starttls=off")
	case exposed && !s.implicitTLS:
		return nil, errors.New("starttls=off would send the password over the network unencrypted")
	default:
		s.startTLS = gomail.NoTLS
	}
	return s, nil
}

func (s *server) deliver(ctx context.Context, _ string, msg *gomail.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	client, err := gomail.NewClient(s.tls.ServerName, s.options(ctx)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, msg)
	}
	switch {
	case err == nil || msg.IsDelivered(): // a server that hangs up after taking the mail has still taken it
		return nil
	case refusedForGood(err):
		return outbound.Permanent("the mail server refused it: %s", outbound.Excerpt(err.Error()))
	}
	return outbound.Temporary("the mail server did not take it: %s", outbound.Excerpt(err.Error()))
}

func (s *server) options(ctx context.Context) []gomail.Option {
	// The library leaves the connection open when a greeting or a login fails, and stops watching the
	// context once it has connected. So the end of ctx closes it.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if s.implicitTLS {
			return tls.Client(conn, s.tls), nil
		}
		return conn, nil
	}
	options := []gomail.Option{
		gomail.WithTLSPolicy(s.startTLS), gomail.WithTLSConfig(s.tls), gomail.WithPort(s.port),
		gomail.WithTimeout(sendTimeout), gomail.WithDialContextFunc(dial), gomail.WithoutNoop(),
	}
	if s.implicitTLS {
		options = append(options, gomail.WithSSL())
	}
	if s.user != nil {
		password, _ := s.user.Password()
		options = append(options, gomail.WithUsername(s.user.Username()), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	return options
}

// refusedForGood reports a 5xx reply to the recipient or the content. A refused login or sender is
// the operator's to mend, and the mail waits for that.
func refusedForGood(err error) bool {
	refusal, ok := errors.AsType[*gomail.SendError](err)
	return ok && refusal.Reason != gomail.ErrSMTPMailFrom && refusal.ErrorCode() >= 500 && refusal.ErrorCode() != authRequired
}
