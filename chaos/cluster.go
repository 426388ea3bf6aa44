package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	temporal "go.temporal.io/sdk/client"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/embedded/postgres"
)

const namespace = "chaos"

// cluster is Allot as it is deployed, with all that it depends on, on loopback.
type cluster struct {
	postgresOptions postgres.Options
	postgres        *postgres.Server
	proxy           *proxy
	// temporalHost is an allot dev of which only Temporal is used. It has a PostgreSQL of its own.
	temporalHost *harness.Allot
	temporal     temporal.Client
	servers      [2]*harness.Allot
	worker       *harness.Allot
	mailbox      *mailbox
	agent        *faultyListener

	closers []func()
}

// start leaves to close whatever it has started, also after an error.
func (c *cluster) start(ctx context.Context) (err error) {
	if c.mailbox, err = startMailbox(ctx); err != nil {
		return err
	}
	c.later(func() { _ = c.mailbox.Close() })
	if c.agent, err = startAgent(ctx); err != nil {
		return err
	}
	c.later(func() { _ = c.agent.Close() })
	if err := c.startTemporal(ctx); err != nil {
		return fmt.Errorf("start Temporal: %w", err)
	}
	databaseURL, err := c.startPostgres(ctx)
	if err != nil {
		return fmt.Errorf("start PostgreSQL: %w", err)
	}

	options := harness.Options{Key: rand.Text(), DatabaseURL: databaseURL, TemporalAddress: c.temporalHost.TemporalAddress, Env: []string{
		"TEMPORAL_NAMESPACE=" + namespace, "ALLOT_ALLOW_NETWORKS=loopback", "ALLOT_PUBLIC_URL=http://127.0.0.1",
		"ALLOT_SMTP_URL=smtp://" + c.mailbox.Addr().String(), "ALLOT_MAIL_FROM=allot@example.com",
	}}
	for i, process := range []**harness.Allot{&c.servers[0], &c.servers[1], &c.worker} {
		if *process, err = harness.Start(ctx, []string{"serve", "serve", "worker"}[i], options); err != nil {
			return err
		}
		c.later((*process).Close)
	}
	return nil
}

func (c *cluster) startTemporal(ctx context.Context) (err error) {
	if c.temporalHost, err = harness.Start(ctx, "dev", harness.Options{}); err != nil {
		return err
	}
	c.later(c.temporalHost.Close)
	if c.temporal, err = c.temporalHost.Namespace(ctx, namespace); err == nil {
		c.later(c.temporal.Close)
	}
	return err
}

// startPostgres returns the URL of a new database, by way of the proxy.
func (c *cluster) startPostgres(ctx context.Context) (string, error) {
	folder, err := os.MkdirTemp("", "allot-chaos-")
	if err != nil {
		return "", err
	}
	c.later(func() { _ = os.RemoveAll(folder) })
	c.postgresOptions.Dir = filepath.Join(folder, "postgres")
	if c.postgresOptions.Port, err = harness.FreePort(); err != nil {
		return "", err
	}
	if c.postgres, err = postgres.Start(ctx, c.postgresOptions); err != nil {
		return "", err
	}
	c.later(func() { c.postgres.Stop() })
	direct, err := c.postgres.Database(ctx, "allot")
	if err != nil {
		return "", err
	}
	address, err := url.Parse(direct)
	if err != nil {
		return "", err
	}
	if c.proxy, err = startProxy(ctx, address.Host); err != nil {
		return "", err
	}
	c.later(c.proxy.close)
	address.Host = c.proxy.listener.Addr().String()
	return address.String(), nil
}

// processes names each allot process.
func (c *cluster) processes() map[string]*harness.Allot {
	return map[string]*harness.Allot{"server-1": c.servers[0], "server-2": c.servers[1], "worker": c.worker, "temporal": c.temporalHost}
}

func (c *cluster) later(closer func()) { c.closers = append(c.closers, closer) }

func (c *cluster) close() {
	for _, closer := range slices.Backward(c.closers) {
		closer()
	}
}
