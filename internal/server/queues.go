package server

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// scrapeTimeout leaves room within Prometheus's default of 10 seconds.
const scrapeTimeout = 5 * time.Second

var (
	backlog = prometheus.NewDesc("allot_backlog", "Items waiting in a rule's queue.",
		[]string{"workspace", "rule"}, nil)
	oldestWait = prometheus.NewDesc("allot_oldest_wait_seconds", "The longest wait in a rule's queue.",
		[]string{"workspace", "rule"}, nil)
	openItems = prometheus.NewDesc("allot_open_items", "Open tickets and stage instances.",
		[]string{"workspace"}, nil)
	atRisk = prometheus.NewDesc("allot_at_risk_items", "Open items with a running SLA that has warned, and none that is overdue.",
		[]string{"workspace"}, nil)
	overdue = prometheus.NewDesc("allot_overdue_items", "Open items with a running SLA whose time is up.",
		[]string{"workspace"}, nil)
)

// queueCollector reads every workspace's queues and connectors at each scrape, so that they cost nothing between scrapes.
type queueCollector struct{ *process }

func (queueCollector) Describe(out chan<- *prometheus.Desc) {
	out <- backlog
	out <- oldestWait
	out <- openItems
	out <- atRisk
	out <- overdue
	out <- connectorUnwritten
	out <- connectorFailing
	out <- connectorRead
}

// Collect leaves out what it cannot read: a scrape must still work while PostgreSQL is down.
func (c queueCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	workspaces, err := c.store.Workspaces(ctx)
	if err != nil {
		c.log.Warn("could not list workspaces for metrics", zap.Error(err))
	}
	for _, workspace := range workspaces {
		if err := c.collect(ctx, workspace.ID, out); err != nil {
			c.log.Warn("could not read queues for metrics", zap.String("workspace", workspace.ID), zap.Error(err))
		}
	}
}

func (c queueCollector) collect(ctx context.Context, workspace string, out chan<- prometheus.Metric) error {
	var queues []engine.Queue
	var totals engine.Totals
	err := c.dispatcher.ReadQueues(ctx, workspace, func(board *scheduler.Board) error {
		queues, totals = board.Queues(), board.Totals()
		return nil
	})
	if err != nil {
		return err
	}
	out <- prometheus.MustNewConstMetric(openItems, prometheus.GaugeValue, float64(totals.Open), workspace)
	out <- prometheus.MustNewConstMetric(atRisk, prometheus.GaugeValue, float64(totals.AtRisk), workspace)
	out <- prometheus.MustNewConstMetric(overdue, prometheus.GaugeValue, float64(totals.Overdue), workspace)
	for _, queue := range queues {
		var wait time.Duration
		if !queue.Oldest.IsZero() {
			wait = max(0, time.Since(queue.Oldest))
		}
		out <- prometheus.MustNewConstMetric(backlog, prometheus.GaugeValue, float64(queue.Waiting), workspace, queue.Rule)
		out <- prometheus.MustNewConstMetric(oldestWait, prometheus.GaugeValue, wait.Seconds(), workspace, queue.Rule)
	}
	return c.collectConnectors(ctx, workspace, out)
}
