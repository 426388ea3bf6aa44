package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uber-go/tally/v4"
	tallyprom "github.com/uber-go/tally/v4/prometheus"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	sdktally "go.temporal.io/sdk/contrib/tally"
	sdkworker "go.temporal.io/sdk/worker"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/attributes"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/worker"
)

// How often a process asks whether Temporal is there, and how long it waits for the answer.
const checkInterval, checkTimeout = 2 * time.Second, 5 * time.Second

// A temporalLink runs the worker from when Temporal first answers, and knows whether it still does.
type temporalLink struct {
	*process
	options client.Options
	client  client.Client
	metrics io.Closer
	worker  *worker.Worker

	answers, working atomic.Bool
	// started is closed once the worker runs.
	started     chan struct{}
	markStarted func()
}

func (s *process) linkTemporal() (_ *temporalLink, err error) {
	// Left alone, the SDK would hash the whole program before its first task, and keep 10,000 idle
	// workflows in memory.
	sdkworker.SetBinaryChecksum("allot " + Version())
	sdkworker.SetStickyWorkflowCacheSize(2_000)

	l := &temporalLink{process: s, options: *s.config.Temporal, started: make(chan struct{})}
	l.markStarted = sync.OnceFunc(func() { close(l.started) })
	l.options.HostPort = cmp.Or(l.options.HostPort, client.DefaultHostPort)
	l.options.Namespace = cmp.Or(l.options.Namespace, client.DefaultNamespace)
	l.options.Logger = logging.Temporal(s.log.Named("sdk"))
	l.options.MetricsHandler, l.metrics = s.sdkMetrics()
	if host, _, _ := net.SplitHostPort(l.options.HostPort); host == "localhost" || net.ParseIP(host).IsLoopback() {
		l.options.ConnectionOptions.GrpcCompression = &client.GrpcCompressionNone{} // it would only cost CPU at both ends
	}
	if s.config.Codec != nil {
		l.options = protocol.WithCodec(l.options, s.config.Codec)
	}
	if l.client, err = client.NewLazyClient(protocol.AnyID(l.options)); err != nil {
		_ = l.metrics.Close()
		return nil, fmt.Errorf("the TEMPORAL_ settings: %w", err)
	}
	l.worker = worker.New(l.client, worker.Parts{
		Store: s.store, Dispatcher: s.dispatcher, Mailer: s.config.Mailer, Outbound: outbound.New(s.config.Networks),
		PublicURL: s.config.PublicURL, Log: s.log, Metrics: s.registry, SearchAttributes: s.config.SearchAttributes,
	})
	return l, nil
}

// sdkMetrics puts the Temporal SDK's own metrics on the registry.
func (s *process) sdkMetrics() (client.MetricsHandler, io.Closer) {
	scope, closer := tally.NewRootScope(tally.ScopeOptions{
		CachedReporter: tallyprom.NewReporter(tallyprom.Options{
			Registerer:       s.registry,
			DefaultTimerType: tallyprom.HistogramTimerType,
			OnRegisterError:  func(err error) { s.log.Debug("left out an SDK metric", zap.Error(err)) },
		}),
		Separator:              tallyprom.DefaultSeparator,
		SanitizeOptions:        &sdktally.PrometheusSanitizeOptions,
		OmitCardinalityMetrics: true,
	}, time.Second)
	return sdktally.NewMetricsHandler(sdktally.NewPrometheusNamingScope(scope)), closer
}

func (l *temporalLink) run(ctx context.Context) error {
	defer l.metrics.Close()
	defer l.client.Close()
	var working sync.WaitGroup
	defer working.Wait()

	var wasMissing bool // news even if Temporal was down until then
	for first := true; ctx.Err() == nil; first = false {
		err := l.check(ctx)
		missing := errors.Is(err, attributes.ErrMissing)
		if first && missing {
			return err
		}
		if was := l.answers.Swap(err == nil); ctx.Err() == nil && (first || was != (err == nil) || missing != wasMissing) {
			l.report(err)
		}
		wasMissing = missing
		// Once started, the worker survives an outage by itself. It ends only if it could not
		// start, or lost its namespace.
		if err == nil && !l.working.Swap(true) {
			working.Go(func() { l.work(ctx) })
			l.markStarted()
		}
		select {
		case <-ctx.Done():
		case <-time.After(checkInterval):
		}
	}
	return ctx.Err()
}

func (l *temporalLink) work(ctx context.Context) {
	defer l.working.Store(false)
	if err := l.worker.Run(ctx); err != nil {
		l.log.Error("the worker stopped, and will be started again", zap.Error(err))
	}
}

func (l *temporalLink) up() bool { return l.answers.Load() && l.working.Load() }

// check asks about the namespace, since a health check would pass with a wrong key or a missing namespace.
func (l *temporalLink) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	_, err := l.client.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: l.options.Namespace})
	if err == nil && l.config.SearchAttributes && !l.working.Load() {
		err = attributes.Check(ctx, l.client)
	}
	if err != nil {
		return err
	}
	return l.config.Codec.Check()
}

func (l *temporalLink) report(err error) {
	log := l.log.With(zap.String("address", l.options.HostPort), zap.String("namespace", l.options.Namespace))
	if err != nil {
		log.Warn("Temporal is unavailable: workflows, mail, agents and deadlines wait for it", zap.Error(err))
	} else {
		log.Info("connected to Temporal")
	}
}
