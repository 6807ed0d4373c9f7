package api

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"gpserver/internal/service"
)

// unmatched is the route of a request that has none. Logs and metrics never hold a path, which is user text.
const unmatched = "unmatched"

// handler answers a request, or returns the error to answer it with.
type handler func(*exchange) error

// exchange is one request and its reply.
type exchange struct {
	ctx       context.Context
	r         *http.Request
	w         replyWriter
	call      *service.Call
	requestID string
	caller    *key // nil without keys
	changes   bool // the route changes something, and so honours Idempotency-Key
}

// ref returns the id or name in the path.
func (x *exchange) ref() string { return chi.URLParam(x.r, "id") }

// serve wraps a handler in what every route has: access, a share of the budget, error replies, metrics and the log.
func (s *Server) serve(route string, needs access, h handler) http.HandlerFunc {
	duration := s.metrics.duration.WithLabelValues(route)
	// Probes and predictions are too many, and too quick, to be worth a line each when they succeed.
	quiet := needs == public || strings.HasSuffix(route, "/predict")
	return func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		x := &exchange{
			ctx: r.Context(), r: r, call: s.config.Service.Begin(), requestID: requestID(r), changes: needs == writes,
			w: replyWriter{ResponseWriter: w, status: http.StatusOK, retiring: &s.retiring},
		}
		w.Header()["X-Request-Id"] = []string{x.requestID}

		err := s.run(x, needs, h)
		x.call.End()
		broken := err != nil && x.w.started
		var answer *problem
		if err != nil && !broken {
			answer = x.fail(err)
		}

		elapsed := time.Since(started).Seconds()
		duration.Observe(elapsed)
		s.metrics.requests.WithLabelValues(methodLabel(r.Method), route, strconv.Itoa(x.w.status)).Inc()
		if level := logLevel(x.w.status, quiet && !broken); s.config.Log.Enabled(x.ctx, level) {
			s.logRequest(x, level, route, elapsed, answer, err)
		}
		if broken {
			panic(http.ErrAbortHandler) // so that the client cannot take part of a reply for the whole
		}
	}
}

func (s *Server) run(x *exchange, needs access, h handler) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := s.authorise(x, needs); err != nil {
		return err
	}
	return h(x)
}
