package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const pingTimeout = 2 * time.Second

// readiness is the answer of /readyz. It needs no key, so the causes are only in the log.
type readiness struct {
	// Status is ready, degraded or unavailable.
	Status   string `json:"status"`
	Postgres string `json:"postgres"`
	Temporal string `json:"temporal,omitzero"`
	// Saturated names the parts of the worker that have a backlog. The metrics say whose it is.
	Saturated []string `json:"saturated,omitzero"`
}

func serveLiveness(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// serveReadiness answers 200 if the process can do its job. The doors assign without Temporal, and
// must stay behind their load balancer while it is down; a worker can do nothing.
func (s *process) serveReadiness(w http.ResponseWriter, r *http.Request) {
	answer := readiness{Status: "ready", Postgres: "up"}
	if s.temporal != nil {
		answer.Temporal = "up"
		if !s.temporal.up() {
			answer.Temporal, answer.Status = "down", "unavailable"
			if s.config.Doors {
				answer.Status = "degraded"
			}
		} else if answer.Saturated = s.temporal.worker.Saturated(); answer.Saturated != nil {
			answer.Status = "degraded"
		}
	}
	if !s.postgresUp(r.Context()) {
		answer.Postgres, answer.Status = "down", "unavailable"
	}

	w.Header().Set("Content-Type", "application/json")
	if answer.Status == "unavailable" {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *process) postgresUp(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return s.store.Ping(ctx) == nil
}

func (s *process) registerHealth() {
	dependencyUp := func(dependency string) prometheus.GaugeOpts {
		return prometheus.GaugeOpts{
			Name: "allot_dependency_up", Help: "Whether this process can use PostgreSQL, or Temporal.",
			ConstLabels: prometheus.Labels{"dependency": dependency},
		}
	}
	gauge := func(options prometheus.GaugeOpts, holds func() bool) {
		promauto.With(s.registry).NewGaugeFunc(options, func() float64 {
			if holds() {
				return 1
			}
			return 0
		})
	}
	gauge(dependencyUp("postgres"), func() bool { return s.postgresUp(context.Background()) })
	if s.temporal == nil {
		return
	}
	gauge(dependencyUp("temporal"), s.temporal.up)
	for _, part := range []string{"calls", "relay"} {
		gauge(prometheus.GaugeOpts{
			Name: "allot_saturated", Help: "Whether this part of the worker has more work than it can do.", ConstLabels: prometheus.Labels{"part": part},
		}, func() bool { return slices.Contains(s.temporal.worker.Saturated(), part) })
	}
}
