// Package temporal runs a Temporal server inside this process, on the
// embedded PostgreSQL. It is the only importer of the Temporal server, which
// takes minutes to compile, and only cmd/allot imports it.
package temporal

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"

	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	temporallog "go.temporal.io/server/common/log"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/persistence/sql/sqlplugin/postgresql"
	"go.temporal.io/server/schema/sqlite"
	"go.temporal.io/server/temporal"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/embedded/postgres"
	"github.com/allot/allot/internal/logging"
)

const (
	namespace   = "default"
	clusterName = "active"
)

// Start serves the namespace "default" at a free address, and returns a function that stops the
// server. Where the system can tell, only this process's user and root can connect.
func Start(ctx context.Context, pg *postgres.Server, address *net.TCPAddr, log *zap.Logger) (stop func(), err error) {
	stores := map[string]config.DataStore{}
	for _, db := range databases {
		url, err := db.migrate(ctx, pg)
		if err != nil {
			return nil, fmt.Errorf("prepare Temporal's database %s: %w", db.name, err)
		}
		if stores[db.name], err = dataStore(url); err != nil {
			return nil, err
		}
	}
	if err := createNamespace(stores[executions.name].SQL); err != nil {
		return nil, err
	}

	log = log.Named("temporal")
	ports, err := listen(address, log)
	if err != nil {
		return nil, fmt.Errorf("start Temporal: %w", err)
	}
	configs, hosts := ports.layOut()
	// The server narrates its start at info and warn, and reports each task that its shutdown cuts off.
	level := zap.NewAtomicLevelAt(zap.ErrorLevel)
	log = logging.WithoutHangUps(log).WithOptions(zap.IncreaseLevel(level))
	server, err := temporal.NewServerFx(
		ports.module(),
		temporal.WithConfig(&config.Config{
			Services: configs,
			Persistence: config.Persistence{
				DefaultStore:    executions.name,
				VisibilityStore: visibility.name,
				DataStores:      stores,
				// Each shard polls its own queues. One, writing concurrently, batches best.
				NumHistoryShards: 1,
			},
			ClusterMetadata:     soleCluster(address),
			DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"},
		}),
		temporal.ForServices(nil), // The module brings them.
		// Gossip would wait after a crash for the members that died in it.
		temporal.WithStaticHosts(hosts),
		temporal.WithDynamicConfigClient(settings),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()),
		temporal.WithLogger(temporallog.NewZapLogger(log)),
	)
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		ports.close()
		return nil, fmt.Errorf("start Temporal: %w", err)
	}
	return func() {
		level.SetLevel(zap.FatalLevel)
		_ = server.Stop() // All that it has acknowledged is in PostgreSQL.
	}, nil
}

func soleCluster(frontend *net.TCPAddr) *cluster.Config {
	return &cluster.Config{
		FailoverVersionIncrement: 10,
		MasterClusterName:        clusterName,
		CurrentClusterName:       clusterName,
		ClusterInformation: map[string]cluster.ClusterInformation{
			clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: frontend.String()},
		},
	}
}

func dataStore(databaseURL string) (config.DataStore, error) {
	u, err := url.Parse(databaseURL)
	if err != nil {
		return config.DataStore{}, err
	}
	password, _ := u.User.Password()
	attributes := map[string]string{}
	for key := range u.Query() {
		attributes[key] = u.Query().Get(key)
	}
	const connections = 16 // For each service. Idle ones are kept, with their prepared statements.
	return config.DataStore{SQL: &config.SQL{
		PluginName:        postgresql.PluginNamePGX,
		User:              u.User.Username(),
		Password:          password,
		DatabaseName:      u.Path[1:],
		ConnectProtocol:   "tcp",
		ConnectAddr:       cmp.Or(u.Host, "localhost"), // Required, but the socket in the attributes wins.
		ConnectAttributes: attributes,
		MaxConns:          connections,
		MaxIdleConns:      connections,
	}}, nil
}

// createNamespace writes the row before the server starts, since one registered through the API
// takes seconds to become usable. The helper is plain SQL, whatever its package is called.
func createNamespace(db *config.SQL) error {
	row, err := sqlite.NewNamespaceConfig(clusterName, namespace, false, nil)
	if err != nil {
		return err
	}
	return sqlite.CreateNamespaces(db, row)
}
