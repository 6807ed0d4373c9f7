package api

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"gpserver/internal/service"
)

// handler answers a request, or returns the error to answer it with.
type handler func(*exchange) error

// exchange is one request and its reply.
type exchange struct {
	ctx       context.Context
	r         *http.Request
	w         replyWriter
	ref       string // the id or name in the path
	call      *service.Call
	requestID string
	caller    *key // nil without keys
	changes   bool // the route changes something, and so honours Idempotency-Key
}

// ServeHTTP gives each request what every route has: access, a share of the budget, error replies, metrics and the log.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	started := time.Now()
	e, ref := s.match(r)
	x := &exchange{
		ctx: r.Context(), r: r, ref: ref, call: s.config.Service.Begin(), requestID: requestID(r), changes: e.needs == writes,
		w: replyWriter{ResponseWriter: w, status: http.StatusOK, retiring: &s.retiring},
	}
	w.Header()["X-Request-Id"] = []string{x.requestID}

	err := s.run(x, e)
	x.call.End()
	broken := err != nil && x.w.started
	var answer *problem
	if err != nil && !broken {
		answer = x.fail(err)
	}

	elapsed := time.Since(started).Seconds()
	e.duration.Observe(elapsed)
	s.metrics.requests.WithLabelValues(methodLabel(r.Method), e.pattern, strconv.Itoa(x.w.status)).Inc()
	if level := logLevel(x.w.status, e.quiet && !broken); s.config.Log.Enabled(x.ctx, level) {
		s.logRequest(x, level, e.pattern, elapsed, answer, err)
	}
	if broken {
		panic(http.ErrAbortHandler) // so that the client cannot take part of a reply for the whole
	}
}

func (s *Server) run(x *exchange, e *endpoint) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := s.authorise(x, e.needs); err != nil {
		return err
	}
	return e.handle(x)
}
