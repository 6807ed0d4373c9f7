package api

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/swaggest/swgui"
	"github.com/swaggest/swgui/v5emb"

	contract "gpserver/api"
	"gpserver/internal/model/gp"
)

const readyTimeout = 2 * time.Second

func (s *Server) operationRoutes() {
	s.route("GET", "/healthz", public, healthy)
	s.route("GET", "/readyz", public, s.ready)
	s.route("GET", "/metrics", public, plain(promhttp.HandlerFor(s.config.Metrics, promhttp.HandlerOpts{})))
	s.route("GET", "/openapi.yaml", public, openAPI)

	// Without validatorUrl, the page would send its address to an outside validator.
	settings := swgui.Config{SettingsUI: map[string]string{"validatorUrl": "null"}}
	docs := plain(v5emb.NewWithConfig(settings)("gpserver", "/openapi.yaml", "/docs/"))
	s.route("GET", "/docs", public, docs)
	s.route("GET", "/docs/*", public, docs)
}

// plain makes a handler of one from net/http.
func plain(h http.Handler) handler {
	return func(x *exchange) error {
		h.ServeHTTP(&x.w, x.r)
		return nil
	}
}

func healthy(x *exchange) error { return x.reply(http.StatusOK, map[string]string{"status": "ok"}) }

func (s *Server) ready(x *exchange) error {
	if s.retiring.Load() {
		return gp.Errorf(gp.Busy, "shutting_down", "this replica is shutting down; use another")
	}
	ctx, cancel := context.WithTimeout(x.ctx, readyTimeout)
	defer cancel()
	if err := x.call.Ready(ctx); err != nil {
		return err
	}
	return healthy(x)
}

func openAPI(x *exchange) error {
	return x.stream(http.StatusOK, []string{"application/yaml"}, func(w *bufio.Writer) error {
		_, err := w.WriteString(contract.OpenAPI)
		return err
	})
}

func noRoute(x *exchange) error {
	return gp.Errorf(gp.NotFound, "no_such_route", "there is no route %s; /docs lists the routes", gp.Quote(x.r.URL.Path))
}

func (s *Server) wrongRoute(x *exchange) error {
	var allowed []string
	for _, method := range methods {
		if s.router.Match(chi.NewRouteContext(), method, routePath(x.r)) {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return noRoute(x)
	}
	list := strings.Join(allowed, ", ")
	x.w.Header().Set("Allow", list)
	return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes %s, not %s; curl -X chooses the method", list, shorten(x.r.Method))
}
