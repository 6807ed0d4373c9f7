// Package api is the HTTP side of the service: routes, wire types, access, and errors as problem+json.
package api

import (
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"

	"gpserver/internal/service"
)

// Config holds what a Server is built from.
type Config struct {
	Service   *service.Service
	Keys      Keys // with none, every call is allowed
	LocalOnly bool // refuse requests that name any host but the loopback
	Metrics   *prometheus.Registry
	Log       *slog.Logger
}

// Server is the http.Handler of the whole interface.
type Server struct {
	config    Config
	router    *chi.Mux
	endpoints map[route]*endpoint
	unrouted  *endpoint
	metrics   metrics
	origins   http.CrossOriginProtection
	retiring  atomic.Bool
}

// New returns a Server.
func New(config Config) *Server {
	s := &Server{config: config, router: chi.NewRouter(), endpoints: map[route]*endpoint{}, metrics: newMetrics(config.Metrics)}
	s.unrouted = s.newEndpoint(unmatched, public, s.wrongRoute)
	s.operationRoutes()

	s.route("POST", "/models", writes, createModel)
	s.route("GET", "/models", reads, listModels)
	s.route("PUT", "/models/{id}", writes, putModel)
	s.route("GET", "/models/{id}", reads, getModel)
	s.route("DELETE", "/models/{id}", writes, deleteModel)
	s.route("POST", "/models/{id}/observations", writes, observe)
	s.route("GET", "/models/{id}/data", reads, getData)
	s.route("POST", "/models/{id}/predict", reads, predict)
	s.route("GET", "/models/{id}/predict", reads, predict)
	s.route("POST", "/models/{id}/sample", reads, sample)
	s.route("GET", "/models/{id}/diagnostics", reads, diagnostics)
	s.route("POST", "/models/{id}/score", reads, score)
	s.route("POST", "/models/{id}/compare", reads, compare)
	s.route("POST", "/models/{id}/suggest", reads, suggest)
	s.route("POST", "/prior/sample", reads, priorSample)
	s.route("POST", "/proportion", reads, proportion)
	s.route("POST", "/columns", reads, columns)

	s.route("POST", "/studies", writes, createStudy)
	s.route("GET", "/studies", reads, listStudies)
	s.route("PUT", "/studies/{id}", writes, putStudy)
	s.route("GET", "/studies/{id}", reads, getStudy)
	s.route("DELETE", "/studies/{id}", writes, deleteStudy)
	s.route("POST", "/studies/{id}/ask", writes, ask)
	s.route("POST", "/studies/{id}/tell", writes, tell)

	s.plotRoutes()
	s.pageRoutes()
	return s
}

// Retire tells load balancers to go elsewhere: /readyz fails, and each reply closes its connection.
func (s *Server) Retire() { s.retiring.Store(true) }
