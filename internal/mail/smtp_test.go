package mail

import (
	"context"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	gomail "github.com/wneessen/go-mail"

	"github.com/allot/allot/internal/mail/mailtest"
	"github.com/allot/allot/internal/outbound"
)

const lead = "lead@example.com"

// trusting returns a mailer for the server that trusts its certificate.
func trusting(t *testing.T, to *mailtest.Server, prefix, suffix string) *Mailer {
	m, err := New(Config{From: "Allot <allot@example.com>", PublicURL: "https://allot.example.com/"})
	require.NoError(t, err)
	server, err := parseServer(prefix + to.Address + suffix)
	require.NoError(t, err)
	server.tls.RootCAs, m.deliver = to.Roots, server.deliver
	return m
}

func TestEachKindOfServerGetsTheMail(t *testing.T) {
	for name, c := range map[string]struct {
		server         mailtest.Options
		prefix, suffix string
		encrypted      bool
	}{
		"plain":                   {mailtest.Options{}, "smtp://", "", false},
		"plain login on loopback": {mailtest.Options{Password: "pw"}, "smtp://allot:pw@", "", false},
		"STARTTLS when offered":   {mailtest.Options{StartTLS: true}, "smtp://", "", true},
		"STARTTLS turned off":     {mailtest.Options{StartTLS: true}, "smtp://", "?starttls=off", false},
		"STARTTLS and login":      {mailtest.Options{StartTLS: true, Password: "p/w@1"}, "smtp://allot:p%2Fw%401@", "?starttls=required", true},
		"implicit TLS and login":  {mailtest.Options{ImplicitTLS: true, Password: "pw"}, "smtps://allot:pw@", "", true},
	} {
		t.Run(name, func(t *testing.T) {
			server := mailtest.Start(t, c.server)
			require.NoError(t, trusting(t, server, c.prefix, c.suffix).Send(t.Context(), lead, "Sign in", "Grüße"))
			mails := server.To(lead)
			require.Len(t, mails, 1)
			assert.Equal(t, "Sign in", mails[0].Subject)
			assert.Contains(t, mails[0].Text, "Grüße")
			assert.Equal(t, c.encrypted, mails[0].Encrypted)
		})
	}
}

func TestOnlyARefusalOfTheMailItselfIsPermanent(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{Password: "pw"})
	m := trusting(t, server, "smtp://allot:pw@", "")
	for code, permanent := range map[int]bool{550: true, 451: false, 530: false} {
		server.Refuse(lead, code)
		err := m.Send(t.Context(), lead, "s", "t")
		require.ErrorContains(t, err, "not this mailbox")
		assert.Equal(t, permanent, outbound.IsPermanent(err), code)
	}

	server.Refuse(lead, 0)
	for _, m := range []*Mailer{
		trusting(t, server, "smtp://allot:wrong-password@", ""),
		trusting(t, server, "smtp://", ""),
		trusting(t, server, "smtp://allot:pw@", "?starttls=required"),
	} {
		err := m.Send(t.Context(), lead, "s", "t")
		require.Error(t, err)
		assert.False(t, outbound.IsPermanent(err), err)
		assert.NotContains(t, err.Error(), "wrong-password")
	}
	assert.Empty(t, server.To(lead))
}

func TestAnUnknownCertificateIsNotTrusted(t *testing.T) {
	for scheme, options := range map[string]mailtest.Options{"smtp://": {StartTLS: true}, "smtps://": {ImplicitTLS: true}} {
		m, err := New(Config{SMTPURL: scheme + mailtest.Start(t, options).Address})
		require.NoError(t, err)
		require.ErrorContains(t, m.Send(t.Context(), lead, "s", "t"), "certificate")
	}
}

func TestASilentServerIsLeftWhenTheCallerGivesUp(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	m, err := New(Config{SMTPURL: "smtp://" + listener.Addr().String()})
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	sent := make(chan error)
	go func() { sent <- m.Send(ctx, lead, "s", "t") }()
	conn, err := listener.Accept()
	require.NoError(t, err)
	defer conn.Close()
	cancel()
	err = <-sent
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "timeout")
	assert.False(t, outbound.IsPermanent(err))
}

func TestServerAddresses(t *testing.T) {
	for address, want := range map[string]struct {
		port     int
		startTLS gomail.TLSPolicy
	}{
		"smtp://mail.example.com":           {25, gomail.TLSOpportunistic},
		"smtp://u:hunter2@mail.example.com": {587, gomail.TLSMandatory},
		"smtps://mail.example.com/":         {465, gomail.TLSOpportunistic},
		"smtp://u:hunter2@localhost:1025":   {1025, gomail.TLSOpportunistic},
	} {
		server, err := parseServer(address)
		require.NoError(t, err)
		assert.Equal(t, want.port, server.port, address)
		assert.Equal(t, want.startTLS, server.startTLS, address)
	}
	for _, address := range []string{
		"mail.example.com:25", "http://u:hunter2@mail.example.com", "smtp://u:hunter2/x@mail.example.com", "smtp://u:hunter2@h:99999",
		"smtp://u:hunter2@mail.example.com?starttls=off", "smtp://u:hunter2@mail.example.com?tls=1",
	} {
		_, err := New(Config{SMTPURL: address})
		require.ErrorContains(t, err, "ALLOT_SMTP_URL", address)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
