package dispatch

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

type metrics struct {
	decisions             prometheus.Histogram
	assignments           *prometheus.CounterVec
	loads, shed, internal prometheus.Counter
	warnings, breaches    prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) *metrics {
	with := promauto.With(registry)
	return &metrics{
		decisions: with.NewHistogram(prometheus.HistogramOpts{
			Name: "allot_decision_seconds", Help: "The time that a round takes to lock, decide and commit.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 16),
		}),
		assignments: with.NewCounterVec(prometheus.CounterOpts{
			Name: "allot_assignments_total", Help: "Assignments, by how they were made: auto, pull or fallback by a rule; manual, override or transfer by hand.",
		}, []string{"how"}),
		warnings: with.NewCounter(prometheus.CounterOpts{
			Name: "allot_sla_warnings_total", Help: "Times that an SLA warned that an item's time was nearly up.",
		}),
		breaches: with.NewCounter(prometheus.CounterOpts{
			Name: "allot_sla_breaches_total", Help: "Times that an item missed an SLA.",
		}),
		loads: with.NewCounter(prometheus.CounterOpts{
			Name: "allot_board_loads_total", Help: "Times that a workspace was read whole from the database.",
		}),
		internal: with.NewCounter(prometheus.CounterOpts{
			Name: "allot_internal_errors_total", Help: "Panics in the engine, and workspaces whose stored records could not be read.",
		}),
		shed: with.NewCounter(prometheus.CounterOpts{
			Name: "allot_shed_total", Help: "Calls refused because their workspace's queue was full.",
		}),
	}
}

func (m *metrics) observe(changes scheduler.Changes, took time.Duration) {
	m.decisions.Observe(took.Seconds())
	for i := range changes.Events {
		switch event := &changes.Events[i]; event.Kind {
		case engine.EventAssigned:
			m.assignments.WithLabelValues(string(event.How)).Inc()
		case engine.EventSLAWarning:
			m.warnings.Inc()
		case engine.EventSLABreached:
			m.breaches.Inc()
		}
	}
}
