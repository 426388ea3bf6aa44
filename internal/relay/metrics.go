package relay

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/allot/allot/internal/store"
)

type metrics struct{ starts, signals, failures, revived prometheus.Counter }

func newMetrics(st *store.Store, registry prometheus.Registerer) *metrics {
	if registry != nil {
		registry.MustRegister(backlog{st})
	}
	counter := func(name, help string) prometheus.Counter {
		return promauto.With(registry).NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	return &metrics{
		starts:   counter("allot_relay_starts_total", "Workflows that the relay started for new items."),
		signals:  counter("allot_relay_signals_total", "Times that the relay told a workflow to look again."),
		failures: counter("allot_relay_failures_total", "Calls to Temporal that failed, and will be made again."),
		revived:  counter("allot_relay_revived_total", "Workflows that were found missing, and asked for again."),
	}
}

var (
	pendingDesc = prometheus.NewDesc("allot_relay_pending", "Workflows that wait to be started or signalled.", nil, nil)
	lagDesc     = prometheus.NewDesc("allot_relay_lag_seconds", "How long the oldest of them has waited.", nil, nil)
)

// backlog is read when scraped, and is left out while the database is away.
type backlog struct{ store *store.Store }

func (backlog) Describe(descs chan<- *prometheus.Desc) {
	descs <- pendingDesc
	descs <- lagDesc
}

func (b backlog) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if pending, lag, err := b.store.WakeBacklog(ctx); err == nil {
		metrics <- prometheus.MustNewConstMetric(pendingDesc, prometheus.GaugeValue, float64(pending))
		metrics <- prometheus.MustNewConstMetric(lagDesc, prometheus.GaugeValue, lag.Seconds())
	}
}
