// Package mail writes Allot's mail, and sends it over SMTP or saves it as .eml files.
package mail

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	netmail "net/mail"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/allot/allot/internal/outbound"
)

// Config says where mail goes. With neither SMTPURL nor Dir, every mail fails for good.
type Config struct {
	// SMTPURL is smtp://[user:password@]host[:port] or the same with smtps.
	SMTPURL string
	// OAuth, if set, logs in as the user of SMTPURL with a token in place of a password.
	OAuth OAuth
	// Dir is the folder for .eml files when there is no SMTPURL.
	Dir string
	// From is the sender, with or without a name.
	From string
	// PublicURL is where people reach the console.
	PublicURL string
}

// Mailer sends mail. It is safe for concurrent use. Its failures are of type [*outbound.Error].
type Mailer struct {
	from      *netmail.Address
	publicURL string
	deliver   func(ctx context.Context, id string, msg *gomail.Msg) error
}

// New checks the settings. It does not connect.
func New(config Config) (*Mailer, error) {
	from, err := netmail.ParseAddress(cmp.Or(config.From, "Allot <allot@localhost>"))
	if err != nil {
		return nil, fmt.Errorf("ALLOT_MAIL_FROM: %q is not an address such as allot@example.com", config.From)
	}
	m := &Mailer{from: from, publicURL: config.PublicURL}
	switch {
	case config.SMTPURL != "" || config.OAuth != OAuth{}:
		server, err := parseServer(config.SMTPURL)
		if err != nil {
			return nil, fmt.Errorf("ALLOT_SMTP_URL: %w", err)
		}
		if server.tokens, err = newTokens(config.OAuth, server.user); err != nil {
			return nil, err
		}
		m.deliver = server.deliver
	case config.Dir != "":
		m.deliver = folder(config.Dir).deliver
	}
	return m, nil
}

// Enabled reports whether mail has anywhere to go.
func (m *Mailer) Enabled() bool { return m.deliver != nil }

// Send sends plain text to an address.
func (m *Mailer) Send(ctx context.Context, to, subject, text string) error {
	return m.send(ctx, message{id: strings.ToLower(rand.Text()), to: to, subject: subject, text: text})
}

type message struct{ id, to, subject, text, html string }

func (m *Mailer) send(ctx context.Context, content message) error {
	if !m.Enabled() {
		return outbound.Permanent("no mail server is set; the operator can set ALLOT_SMTP_URL")
	}
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(m.from)
	if err := msg.To(content.to); err != nil {
		return outbound.Permanent("%q is not a mail address", content.to)
	}
	msg.SetMessageIDWithValue(content.id + m.from.Address[strings.LastIndex(m.from.Address, "@"):])
	msg.Subject(literal(content.subject))
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(gomail.TypeTextPlain, content.text)
	if content.html != "" {
		msg.AddAlternativeString(gomail.TypeTextHTML, content.html)
	}
	return m.deliver(ctx, content.id, msg)
}

// literal protects a header that looks like an RFC 2047 encoded word, which a reader would decode.
// Package mime leaves such text as it is.
func literal(header string) string {
	if !strings.Contains(header, "=?") {
		return header
	}
	var words []string
	for chunk := range slices.Chunk([]rune(header), 10) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(chunk)))+"?=")
	}
	return strings.Join(words, " ")
}

// folder keeps each mail as a file named for its Message-ID, so that a repeat replaces itself.
type folder string

func (f folder) deliver(_ context.Context, id string, msg *gomail.Msg) error {
	if err := f.write(id+".eml", msg); err != nil {
		return outbound.Temporary("the mail could not be saved: %v", err)
	}
	return nil
}

// write renames the file into place, so that whoever watches the folder never sees half a mail.
func (f folder) write(name string, msg *gomail.Msg) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(string(f), ".draft-*")
	if err != nil {
		return err
	}
	_, err = msg.WriteTo(draft)
	if err = errors.Join(err, draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), filepath.Join(string(f), name))
}
