package worker

import (
	"cmp"
	"context"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/attributes"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/mail"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
)

// Config is the settings of allot worker. Only DatabaseURL is needed.
type Config struct {
	// DatabaseURL names a PostgreSQL database on which allot migrate has run.
	DatabaseURL string
	// SMTPURL is smtp://[user:password@]host[:port], or the same with smtps. Without it, each mail
	// that this worker takes fails for good.
	SMTPURL string
	// SMTPOAuth, if set, logs in as the user of SMTPURL with a token in place of a password.
	SMTPOAuth SMTPOAuth
	MailFrom  string
	// PublicURL is where allot serve is reached, for the links in mail and the agents' callbacks.
	PublicURL string
	// AllowNetworks lists where agents and webhooks may be besides the public internet: addresses,
	// CIDR ranges and the words loopback and private, between commas.
	AllowNetworks string
	// SearchAttributes makes workflows set protocol.SearchAttributes. Open fails if the namespace lacks them.
	SearchAttributes bool

	Log     *zap.Logger
	Metrics prometheus.Registerer
}

// SMTPOAuth is an application that logs in to the mail server with XOAUTH2, as Microsoft 365 requires.
// Its tokens come from the client credentials grant.
type SMTPOAuth struct {
	TokenURL, ClientID, ClientSecret string
	// Scope is Microsoft 365's unless set.
	Scope string
}

// Open connects to the database and returns a worker, to be closed after use. Dial the Temporal
// client with protocol.AnyID. For encrypted payloads, add protocol.WithDataConverter or protocol.WithCodec.
func Open(ctx context.Context, temporal client.Client, config Config) (*Worker, error) {
	mailer, err := mail.New(mail.Config{SMTPURL: config.SMTPURL, OAuth: mail.OAuth(config.SMTPOAuth), From: config.MailFrom, PublicURL: config.PublicURL})
	if err != nil {
		return nil, err
	}
	allowed, err := outbound.ParseNetworks(config.AllowNetworks)
	if err != nil {
		return nil, fmt.Errorf("AllowNetworks: %w", err)
	}
	if config.SearchAttributes {
		if err := attributes.Check(ctx, temporal); err != nil {
			return nil, err
		}
	}
	st, err := store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	log := cmp.Or(config.Log, zap.NewNop())
	boards := dispatch.New(st, log, config.Metrics)
	w := New(temporal, Parts{
		Store: st, Dispatcher: boards, Mailer: mailer, Outbound: outbound.New(allowed),
		PublicURL: config.PublicURL, Log: log, Metrics: config.Metrics, SearchAttributes: config.SearchAttributes,
	})
	w.close = func() {
		boards.Close()
		st.Close()
	}
	return w, nil
}
