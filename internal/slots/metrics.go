package slots

import "github.com/prometheus/client_golang/prometheus"

var (
	inFlightDesc = prometheus.NewDesc("allot_calls_in_flight",
		"Mails, agent calls and webhook deliveries that this worker is making.", []string{"workspace", "destination"}, nil)
	saturatedDesc = prometheus.NewDesc("allot_calls_saturated",
		"1 while a destination has more calls to make than its share of this worker.", []string{"workspace", "destination"}, nil)
	deferredDesc = prometheus.NewDesc("allot_calls_deferred_total",
		"Attempts that were put off because their destination had its share.", []string{"workspace"}, nil)
)

func (*Pool) Describe(descs chan<- *prometheus.Desc) {
	descs <- inFlightDesc
	descs <- saturatedDesc
	descs <- deferredDesc
}

func (p *Pool) Collect(metrics chan<- prometheus.Metric) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, w := range p.workspaces {
		metrics <- prometheus.MustNewConstMetric(deferredDesc, prometheus.CounterValue, float64(w.refused), id)
		for name, c := range w.calls {
			metrics <- prometheus.MustNewConstMetric(inFlightDesc, prometheus.GaugeValue, float64(c.inFlight), id, name)
			metrics <- prometheus.MustNewConstMetric(saturatedDesc, prometheus.GaugeValue, float64(min(c.fullAt, 1)), id, name)
		}
	}
}
