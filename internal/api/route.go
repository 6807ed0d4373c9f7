package api

import (
	"cmp"
	"net/http"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
)

// unmatched is the pattern of a request that has none. Logs and metrics never hold a path, which is user text.
const unmatched = "unmatched"

type route struct{ method, pattern string }

// endpoint is what answers a route.
type endpoint struct {
	pattern  string
	needs    access
	handle   handler
	quiet    bool // successes are too many, and too quick, to be worth a line of the log each
	duration prometheus.Observer
}

func (s *Server) newEndpoint(pattern string, needs access, h handler) *endpoint {
	return &endpoint{
		pattern: pattern, needs: needs, handle: h, quiet: needs == public || isPrediction(pattern),
		duration: s.metrics.duration.WithLabelValues(pattern),
	}
}

func isPrediction(path string) bool {
	rest, ofModel := strings.CutPrefix(path, "/models/")
	return ofModel && strings.HasSuffix(rest, "/predict")
}

// Quick reports whether a request is of the kind that comes often and is soon answered, and has a body that needs no pacing.
func Quick(r *http.Request) bool { return isPrediction(r.URL.Path) && r.ContentLength <= smallBody }

// route uses chi only to match. Its own dispatch copies each request, which would add a twentieth to a prediction.
func (s *Server) route(method, pattern string, needs access, h handler) {
	s.endpoints[route{method, pattern}] = s.newEndpoint(pattern, needs, h)
	s.router.Method(method, pattern, http.NotFoundHandler())
}

// routePath keeps a path's escapes, so that %2F separates nothing.
func routePath(r *http.Request) string { return cmp.Or(r.URL.RawPath, r.URL.Path, "/") }

var matches = sync.Pool{New: func() any { return chi.NewRouteContext() }}

// match returns the endpoint of a request, and the id or name in its path. HEAD goes where GET does.
func (s *Server) match(r *http.Request) (e *endpoint, ref string) {
	found := matches.Get().(*chi.Context)
	defer matches.Put(found)
	found.Reset()
	method := r.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	pattern := s.router.Find(found, method, routePath(r))
	return cmp.Or(s.endpoints[route{method, pattern}], s.unrouted), found.URLParam("id")
}
