package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/mashgym/mashgym/protocol"
)

type metrics struct {
	handler            http.Handler
	requests, refusals *prometheus.CounterVec
	stepRequests       prometheus.Counter
	steps, sent        prometheus.Counter
	panics, turnedAway prometheus.Counter
	envs               prometheus.Gauge
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: "mashgym", Name: name + "_total", Help: help}
	}
	gauge := func(name, help string) prometheus.GaugeOpts {
		return prometheus.GaugeOpts{Namespace: "mashgym", Name: name, Help: help}
	}
	factory.NewGaugeFunc(gauge("connections", "Open client connections."), func() float64 { return float64(len(s.seats)) })
	factory.NewGaugeFunc(gauge("reserved_bytes", "Memory counted against the limit."), func() float64 { return float64(s.budget.inUse()) })
	m := &metrics{
		handler:    promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests:   factory.NewCounterVec(counter("requests", "Requests served."), []string{"op"}),
		refusals:   factory.NewCounterVec(counter("errors", "Requests that got an error reply."), []string{"code"}),
		steps:      factory.NewCounter(counter("steps", "Environment steps, counting each of a batch.")),
		sent:       factory.NewCounter(counter("sent_bytes", "Bytes of replies.")),
		panics:     factory.NewCounter(counter("panics", "Connections ended by a panic.")),
		turnedAway: factory.NewCounter(counter("refused_connections", "HTTP requests refused for their token, origin or host, or at the connection limit.")),
		envs:       factory.NewGauge(gauge("envs", "Environments in all batches.")),
	}
	m.stepRequests = m.requests.WithLabelValues(protocol.OpStep)
	return m
}

func (m *metrics) served(op string) {
	if op == protocol.OpStep {
		m.stepRequests.Inc() // spares the look-up
	} else {
		m.requests.WithLabelValues(op).Inc()
	}
}
