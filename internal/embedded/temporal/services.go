package temporal

import (
	"net"

	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/service/frontend"
	"go.temporal.io/server/service/history"
	"go.temporal.io/server/service/history/replication"
	"go.temporal.io/server/service/matching"
	"go.temporal.io/server/temporal"
	"go.uber.org/fx"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	"github.com/allot/allot/internal/sameuser"
)

// services are those that run, each with the modules that package temporal makes it from. The worker
// service, which runs scanners, schedules and batch jobs, is left out.
var services = map[primitives.ServiceName]fx.Option{
	primitives.FrontendService: fx.Options(frontend.Module, fx.Supply([]grpc.UnaryServerInterceptor(nil))),
	primitives.HistoryService:  fx.Options(history.QueueModule, history.Module, replication.Module),
	primitives.MatchingService: matching.Module,
}

// listeners has one listener for each service. The server opens no other port.
type listeners map[primitives.ServiceName]net.Listener

// listen gives the frontend its address, and each inner service a free port on loopback. None of
// them asks for a key, so each admits only this process's user.
func listen(frontend *net.TCPAddr, log *zap.Logger) (listeners, error) {
	unguarded := sameuser.Check()
	if unguarded != nil {
		log.Warn("this system cannot tell who is connecting, so every user of the machine can reach Temporal", zap.Error(unguarded))
	}
	all := listeners{}
	for name := range services {
		address := "127.0.0.1:0"
		if name == primitives.FrontendService {
			address = frontend.String()
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			all.close()
			return nil, err
		}
		if unguarded == nil {
			listener = sameuser.Only(listener, log)
		}
		all[name] = listener
	}
	return all, nil
}

func (all listeners) close() {
	for _, listener := range all {
		_ = listener.Close()
	}
}

// layOut tells the services where to find each other.
func (all listeners) layOut() (map[string]config.Service, map[primitives.ServiceName]static.Hosts) {
	configs, hosts := map[string]config.Service{}, map[primitives.ServiceName]static.Hosts{}
	add := func(name primitives.ServiceName, listener net.Listener) {
		address := listener.Addr().(*net.TCPAddr)
		configs[string(name)] = config.Service{RPC: config.RPC{GRPCPort: address.Port, BindOnIP: address.IP.String()}}
		hosts[name] = static.SingleLocalHost(address.String())
	}
	for name, listener := range all {
		add(name, listener)
	}
	add(primitives.WorkerService, all[primitives.FrontendService]) // Never started or called, but it must be listed.
	return configs, hosts
}

// module is the server with its services on these listeners. Package temporal has no option for a
// listener, nor any other way to guard an inner service short of TLS, so it must be asked for no
// services of its own, and they are put together here.
func (all listeners) module() fx.Option {
	options := []fx.Option{temporal.TopLevelModule}
	for name, modules := range services {
		options = append(options, fx.Provide(func(params temporal.ServiceProviderParamsCommon) (temporal.ServicesGroupOut, error) {
			app := fx.New(params.GetCommonServiceOptions(name), modules, fx.Decorate(func() net.Listener { return all[name] }))
			return temporal.NewService(app, name, params.Logger), app.Err()
		}))
	}
	return fx.Options(options...)
}
