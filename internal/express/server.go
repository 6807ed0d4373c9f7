// Package express is an http.Server with a lane for small requests that are answered in microseconds.
//
// For each request, net/http starts a goroutine to watch the client and sets five deadlines, which costs more than
// a prediction does. So a connection that brings a small request is hijacked, and a plain loop feeds the same handler
// for as long as more of them follow. Any other bytes, faulty ones too, go back to net/http unread.
package express

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
)

// largestBody is the longest body that the lane takes. It is read whole before the handler runs.
const largestBody = 4 << 10

// Server serves HTTP/1.1 over TCP.
type Server struct {
	standard *http.Server
	handler  http.Handler
	quick    func(*http.Request) bool
	returns  *returns

	lane             sync.RWMutex // each connection in the lane holds a read lock, and Shutdown shuts the lane with the other
	closing, aborted context.Context
	close, abort     func()
}

// New takes over a server, which must have an IdleTimeout. quick chooses the small requests that may use the lane.
// The handler must not change those, and must give each a body and its Content-Type, but no Content-Length.
func New(standard *http.Server, quick func(*http.Request) bool) *Server {
	s := &Server{standard: standard, handler: standard.Handler, quick: quick, returns: newReturns()}
	s.closing, s.close = context.WithCancel(context.Background())
	s.aborted, s.abort = context.WithCancel(context.Background())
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
	emptied := make(chan struct{})
	go func() {
		s.lane.Lock()
		close(emptied)
	}()
	if err := s.standard.Shutdown(ctx); err != nil {
		return errors.Join(err, s.standard.Close())
	}
	select {
	case <-emptied:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// takes reports whether a request is for the lane: one that needs nothing of HTTP but a head, a short body and a reply.
func (s *Server) takes(r *http.Request) bool {
	return (r.Method == http.MethodPost || r.Method == http.MethodGet) && r.Proto == "HTTP/1.1" && !r.Close &&
		r.ContentLength >= 0 && r.ContentLength <= largestBody && r.Header["Expect"] == nil && r.URL.Host == "" && s.quick(r)
}

// divert is the handler that net/http calls.
func (s *Server) divert(w http.ResponseWriter, r *http.Request) {
	if !s.takes(r) || !s.lane.TryRLock() {
		s.handler.ServeHTTP(w, r)
		return
	}
	defer s.lane.RUnlock()
	body, err := io.ReadAll(r.Body)
	if err != nil {
		r = r.WithContext(r.Context()) // a handler may change only a copy
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), failure{err}))
		s.handler.ServeHTTP(w, r)
		return
	}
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
	returning = s.serveLane(c, r, body)
}

// failure is a reader that has failed.
type failure struct{ err error }

func (f failure) Read([]byte) (int, error) { return 0, f.err }
