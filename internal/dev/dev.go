// Package dev runs Allot with its own PostgreSQL and Temporal, all from one data folder.
package dev

import (
	"context"
	"fmt"
	"net"
	"slices"

	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/attributes"
	"github.com/allot/allot/internal/devdir"
	"github.com/allot/allot/internal/embedded/postgres"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/server"
)

// StartTemporal starts the embedded Temporal server. It is passed in from main, so that nothing
// else has to link that server.
type StartTemporal func(ctx context.Context, pg *postgres.Server, address *net.TCPAddr, log *zap.Logger) (stop func(), err error)

// Options is what `allot dev` adds to the settings of a server.
type Options struct {
	Dir            *devdir.Dir
	TemporalListen string
	StartTemporal  StartTemporal
}

// Run starts everything, and calls use once it is all up. It stops everything when ctx ends
// or a part fails.
func Run(ctx context.Context, opts Options, config server.Config, log *zap.Logger, use func(context.Context, devdir.Info) error) (err error) {
	address, err := temporalAddress(opts.TemporalListen)
	if err != nil {
		return err
	}
	if err := config.Codec.Check(); err != nil {
		return err
	}

	pg, err := postgres.Start(ctx, postgres.Options{Dir: opts.Dir.Path("postgres")})
	if err != nil {
		return err
	}
	defer func() {
		select {
		case <-pg.Done():
			err = pg.Err() // Whatever else failed, this is why.
		default:
			pg.Stop()
		}
	}()
	stopTemporal, err := opts.StartTemporal(ctx, pg, address, log)
	if err != nil {
		return err
	}
	defer stopTemporal()

	if config.DatabaseURL, err = pg.Database(ctx, "allot"); err != nil {
		return err
	}
	if config.RootKey == "" {
		if config.RootKey, err = opts.Dir.RootKey(); err != nil {
			return err
		}
	}
	config.Temporal = &client.Options{HostPort: address.String()}
	if config.SearchAttributes {
		if err := registerAttributes(ctx, address, log); err != nil {
			return err
		}
	}
	config.Networks = slices.Concat(config.Networks, outbound.Loopback)
	// Whoever sees /readyz answer may count on all of it: the worker, and the published file.
	config.AwaitWorker = true
	info := devdir.Info{
		URL: server.LocalURL(config.Listener), Key: config.RootKey,
		TemporalAddress: address.String(), DatabaseURL: config.DatabaseURL,
	}
	if err := opts.Dir.Publish(info); err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		<-pg.Done()
		stop()
	}()
	return server.Run(ctx, config, log, func(ctx context.Context) error { return use(ctx, info) })
}

func registerAttributes(ctx context.Context, address *net.TCPAddr, log *zap.Logger) error {
	temporal, err := client.NewLazyClient(client.Options{HostPort: address.String(), Logger: logging.Temporal(log)})
	if err != nil {
		return err
	}
	defer temporal.Close()
	_, err = attributes.Register(ctx, temporal, client.DefaultNamespace)
	return err
}

// temporalAddress checks that the address is free before anything slow is started, and picks the port if it is 0.
func temporalAddress(listen string) (*net.TCPAddr, error) {
	if address, err := net.ResolveTCPAddr("tcp", listen); err == nil && !address.IP.IsLoopback() {
		return nil, fmt.Errorf("the embedded Temporal asks for no key, so it listens only on loopback: give --temporal-listen an address such as 127.0.0.1:7233, not %s", listen)
	}
	listener, err := server.Listen(listen, "--temporal-listen")
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}
