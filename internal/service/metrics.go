package service

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	fitDuration, fitSize                   *prometheus.HistogramVec
	predictDuration, batchSize             prometheus.Histogram
	cacheHits, cacheMisses, factorisations prometheus.Counter
	failedFits                             *prometheus.CounterVec
	lapsedFits                             prometheus.Counter
	runningFits, queuedFits                prometheus.Gauge
}

// The values of the label "cause" of failed fits.
const (
	causeInput    = "input"
	causeInternal = "internal"
	causeLapsed   = "lapsed"
)

func newMetrics(registry prometheus.Registerer, s *Service) *metrics {
	with := promauto.With(prometheus.WrapRegistererWithPrefix("gpserver_", registry))
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	gauge := func(name, help string, read func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("cache_bytes", "Memory of the cached models.", func() int64 { _, cached := s.budget.Usage(); return cached })
	gauge("cache_models", "Models in the cache.", func() int64 { return int64(s.cache.size()) })
	gauge("memory_used_bytes", "Memory of fits, requests and cached models.", func() int64 { used, _ := s.budget.Usage(); return used })
	gauge("memory_budget_bytes", "Memory that fits, requests and cached models may take.", s.budget.Total)

	m := &metrics{
		fitDuration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "fit_duration_seconds", Help: "Time of a successful fit, without any wait in the queue.",
			Buckets: prometheus.ExponentialBuckets(0.001, 3, 14),
		}, []string{"method"}),
		fitSize: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "fit_matrix_size", Help: "Rows of the training matrix of a successful fit.",
			Buckets: []float64{10, 30, 100, 300, 1e3, 2e3, 5e3, 1e4, 2e4, 1e5, 1e6, 2e6},
		}, []string{"method"}),
		predictDuration: with.NewHistogram(prometheus.HistogramOpts{
			Name: "predict_duration_seconds", Help: "Time of a prediction, once its model is loaded and its rows are read.",
			Buckets: prometheus.ExponentialBuckets(0.00005, 3, 14),
		}),
		batchSize: with.NewHistogram(prometheus.HistogramOpts{
			Name: "predict_batch_size", Help: "Small predictions that shared one pass over a factor.",
			Buckets: []float64{1, 2, 4, 8, 16, 24, 48, 96},
		}),
		cacheHits:      counter("cache_hits_total", "Calls that found their model in the cache."),
		cacheMisses:    counter("cache_misses_total", "Calls that had to wait for their model."),
		factorisations: counter("factorisations_total", "Models rebuilt from the store."),
		failedFits: with.NewCounterVec(prometheus.CounterOpts{
			Name: "fit_failures_total", Help: "Fits that failed: for their input, by an internal fault, or because their leases kept lapsing.",
		}, []string{"cause"}),
		lapsedFits:  counter("fit_lapses_total", "Fits whose replica stopped renewing the lease."),
		runningFits: with.NewGauge(prometheus.GaugeOpts{Name: "fits_running", Help: "Fits that run on this replica."}),
		queuedFits:  with.NewGauge(prometheus.GaugeOpts{Name: "fit_queue_depth", Help: "Fits that wait for any replica."}),
	}
	for _, cause := range []string{causeInput, causeInternal, causeLapsed} {
		m.failedFits.WithLabelValues(cause)
	}
	return m
}
