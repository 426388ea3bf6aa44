package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/allot/allot/internal/outbound"
)

const sendTimeout = 30 * time.Second

type server struct {
	port        int
	user        *url.Userinfo
	tokens      *tokens // nil unless the login is by OAuth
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

	switch exposed := s.user != nil && !isLoopback(u); {
	case u.RawQuery == "starttls=required", u.RawQuery == "" && exposed:
		s.startTLS = gomail.TLSMandatory
	case u.RawQuery == "":
		s.startTLS = gomail.TLSOpportunistic
	case u.RawQuery != "starttls=off":
		return nil, errors.New("the only options are ?starttls=required and ?starttls=off")
	case exposed && !s.implicitTLS:
		return nil, errors.New("starttls=off would send the login over the network unencrypted")
	default:
		s.startTLS = gomail.NoTLS
	}
	return s, nil
}

func isLoopback(u *url.URL) bool {
	return u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

func (s *server) deliver(ctx context.Context, _ string, msg *gomail.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	login, err := s.login(ctx)
	if err != nil {
		return outbound.Temporary("no token for the mail server could be fetched: %s", outbound.Excerpt(err.Error()))
	}
	client, err := gomail.NewClient(s.tls.ServerName, append(s.options(ctx), login...)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, msg)
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok && s.tokens != nil && slices.Contains(loginNeeded, reply.Code) {
		s.tokens.forget()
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
	return options
}

func (s *server) login(ctx context.Context) ([]gomail.Option, error) {
	if s.user == nil {
		return nil, nil
	}
	user := gomail.WithUsername(s.user.Username())
	if s.tokens != nil {
		token, err := s.tokens.get(ctx)
		return []gomail.Option{user, gomail.WithPassword(token), gomail.WithSMTPAuth(gomail.SMTPAuthXOAUTH2)}, err
	}
	password, _ := s.user.Password()
	return []gomail.Option{user, gomail.WithPassword(password), gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin)}, nil
}
