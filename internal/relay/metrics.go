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

	queuePendingDesc = prometheus.NewDesc("allot_relay_queue_pending", "Workflows that wait in one of a workspace's queues.", []string{"workspace", "queue"}, nil)
	queueLagDesc     = prometheus.NewDesc("allot_relay_queue_lag_seconds", "How long the oldest of them has waited.", []string{"workspace", "queue"}, nil)
)

// backlog is read when scraped, and is left out while the database is away.
type backlog struct{ store *store.Store }

func (backlog) Describe(descs chan<- *prometheus.Desc) {
	descs <- pendingDesc
	descs <- lagDesc
	descs <- queuePendingDesc
	descs <- queueLagDesc
}

func (b backlog) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	queues, err := b.store.WakeBacklog(ctx)
	if err != nil {
		return
	}
	var all store.WakeQueue
	for _, queue := range queues {
		all.Count, all.Lag = all.Count+queue.Count, max(all.Lag, queue.Lag)
		metrics <- prometheus.MustNewConstMetric(queuePendingDesc, prometheus.GaugeValue, float64(queue.Count), queue.Workspace, queue.Name)
		metrics <- prometheus.MustNewConstMetric(queueLagDesc, prometheus.GaugeValue, queue.Lag.Seconds(), queue.Workspace, queue.Name)
	}
	metrics <- prometheus.MustNewConstMetric(pendingDesc, prometheus.GaugeValue, float64(all.Count))
	metrics <- prometheus.MustNewConstMetric(lagDesc, prometheus.GaugeValue, all.Lag.Seconds())
}
