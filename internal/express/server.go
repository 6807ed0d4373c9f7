// Package express is an http.Server with a lane for small requests that are answered in microseconds.
//
// For each request, net/http starts a goroutine to watch the client and sets five deadlines, which costs more than
// a prediction does. So a connection that brings a small request is hijacked, and a plain loop feeds the same handler
// for as long as more of them follow. Any other bytes, faulty ones too, go back to net/http unread.
package express

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
)

// Server is an http.Server with the lane beside it.
type Server struct {
	standard *http.Server
	handler  http.Handler
	quick    func(*http.Request) bool
	returns  *returns

	lane             sync.RWMutex // each connection in the lane holds a read lock; the write lock shuts it for good
	emptied          chan struct{}
	closing, aborted context.Context
	close, abort     func()
}

// New takes over a server, which must have a ReadTimeout and an IdleTimeout. quick chooses the small requests that may
// use the lane. Their bodies are read before the handler runs. The handler must not change such a request, and must
// give its reply a body and a Content-Type, but no Content-Length.
func New(standard *http.Server, quick func(*http.Request) bool) *Server {
	s := &Server{standard: standard, handler: standard.Handler, quick: quick, returns: newReturns(), emptied: make(chan struct{})}
	s.closing, s.close = context.WithCancel(context.Background())
	s.aborted, s.abort = context.WithCancel(context.Background())
	context.AfterFunc(s.closing, func() {
		s.lane.Lock()
		close(s.emptied)
	})
	standard.Handler = http.HandlerFunc(s.divert)
	return s
}

// Serve answers the listener's connections. It returns http.ErrServerClosed once Shutdown has begun.
func (s *Server) Serve(listener net.Listener) error {
	go s.standard.Serve(s.returns) //nolint:errcheck // only Shutdown ends it
	return s.standard.Serve(listener)
}

// Shutdown closes the idle connections, and waits for the open requests. If ctx ends first, it cuts those off.
func (s *Server) Shutdown(ctx context.Context) error {
	defer s.abort()
	s.close()
	if err := s.standard.Shutdown(ctx); err != nil {
		return errors.Join(err, s.standard.Close())
	}
	select {
	case <-s.emptied:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// takes reports whether a request is for the lane: one that needs nothing of HTTP but a head, a short body and a reply.
func (s *Server) takes(r *http.Request) bool {
	return (r.Method == http.MethodPost || r.Method == http.MethodGet) && r.Proto == "HTTP/1.1" && !r.Close &&
		r.ContentLength >= 0 && r.ContentLength <= bufferSize && r.Header["Expect"] == nil && r.URL.Host == "" && s.quick(r)
}

// divert is the handler that net/http calls.
func (s *Server) divert(w http.ResponseWriter, r *http.Request) {
	if !s.takes(r) || !s.lane.TryRLock() {
		s.handler.ServeHTTP(w, r)
		return
	}
	defer s.lane.RUnlock()
	c, err := hijack(w)
	if err != nil {
		panic(err)
	}
	returning := false
	defer func() { // also where the handler panics
		if !returning || !s.returns.put(c) {
			c.Close()
		}
	}()
	returning = s.serveLane(c, r)
}
