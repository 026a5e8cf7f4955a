package metrics

import "github.com/prometheus/client_golang/prometheus"

// A sample is the metrics of one scrape. All are gauges: a stored total falls when a
// price is corrected or a call proves to be a copy, and Prometheus would take
// the fall of a counter for a restart, and count all history again.
type sample struct {
	registry *prometheus.Registry
	gauges   map[string]gauge
}

func newSample() sample { return sample{prometheus.NewRegistry(), make(map[string]gauge)} }

// gauge returns the family with that name, which it defines on first use.
func (s sample) gauge(name, help string, labels ...string) gauge {
	g, ok := s.gauges[name]
	if !ok {
		g = gauge{prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "observer", Name: name, Help: help}, labels)}
		s.registry.MustRegister(g.series)
		s.gauges[name] = g
	}
	return g
}

type gauge struct{ series *prometheus.GaugeVec }

// add adds value to a series, which is absent until then.
func (g gauge) add(value float64, labels ...string) { g.series.WithLabelValues(labels...).Add(value) }
