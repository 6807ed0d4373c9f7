package api

import (
	"encoding/binary"
	"encoding/hex"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// logRequest leaves out the detail of a caller's error, which may quote the caller's data.
func (s *Server) logRequest(x *exchange, level slog.Level, route string, seconds float64, answer *problem, err error) {
	attrs := []slog.Attr{
		slog.String("request_id", x.requestID), slog.String("method", methodLabel(x.r.Method)), slog.String("route", route),
		slog.Int("status", x.w.status), slog.Float64("seconds", seconds),
	}
	if answer != nil {
		attrs = append(attrs, slog.String("code", answer.Code))
	}
	if err != nil && (answer == nil || answer.Status >= http.StatusInternalServerError) {
		attrs = append(attrs, slog.String("error", err.Error()))
	}
	s.config.Log.LogAttrs(x.ctx, level, "request", attrs...)
}

func logLevel(status int, quiet bool) slog.Level {
	switch {
	case status == http.StatusServiceUnavailable:
		return slog.LevelWarn
	case status >= http.StatusInternalServerError:
		return slog.LevelError
	case quiet && status < http.StatusBadRequest:
		return slog.LevelDebug
	default:
		return slog.LevelInfo
	}
}

// requestID returns the id that a proxy gave the request, if it is plain enough to log, or a new one.
func requestID(r *http.Request) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if id := r.Header.Get("X-Request-Id"); id != "" && len(id) <= 64 && strings.Trim(id, plain) == "" {
		return id
	}
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64()))
}

var methods = []string{"GET", "HEAD", "POST", "PUT", "DELETE"}

func methodLabel(method string) string {
	if slices.Contains(methods, method) {
		return method
	}
	return "other"
}

type metrics struct {
	requests *prometheus.CounterVec
	duration *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer) metrics {
	with := promauto.With(registry)
	return metrics{
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "gpserver_http_requests_total", Help: "Requests that have been answered.",
		}, []string{"method", "route", "status"}),
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "gpserver_http_request_duration_seconds", Help: "Time from a request's headers to the end of its reply.",
			Buckets: []float64{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 100},
		}, []string{"route"}),
	}
}
