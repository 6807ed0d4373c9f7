package api

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// A client may fall behind slowestRate, in bytes a second, by at most stallLimit.
// Only the time spent waiting for the client counts, so the service's own waits cost it nothing.
const (
	slowestRate = 16 << 10
	stallLimit  = 15 * time.Second
)

// pace is how far a client has fallen behind.
type pace struct{ behind time.Duration }

// move does one read or write under the deadline that the client has left.
func (p *pace) move(setDeadline func(time.Time) error, transfer func([]byte) (int, error), bytes []byte) (int, error) {
	started := time.Now()
	_ = setDeadline(started.Add(stallLimit - p.behind)) // only a test's recorder has no deadlines
	n, err := transfer(bytes)
	p.behind = max(0, p.behind+time.Since(started)-time.Duration(n)*time.Second/slowestRate)
	return n, err
}

// pacedBody is a request body that a slow client cannot hold open.
type pacedBody struct {
	io.ReadCloser
	w     http.ResponseWriter
	pace  pace
	ended bool
}

func (b *pacedBody) Read(into []byte) (int, error) {
	if b.ended {
		return 0, io.EOF // net/http now watches the connection, and would take a deadline for the client leaving
	}
	n, err := b.pace.move(http.NewResponseController(b.w).SetReadDeadline, b.ReadCloser.Read, into)
	b.ended = errors.Is(err, io.EOF)
	return n, err
}

// replyWriter paces a reply, and holds its status back until the first byte, so that an error can still replace it.
type replyWriter struct {
	http.ResponseWriter
	status   int
	started  bool
	retiring *atomic.Bool
	pace     pace
}

func (w *replyWriter) WriteHeader(status int) {
	w.status, w.started = status, true
	if w.retiring.Load() {
		w.Header().Set("Connection", "close")
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *replyWriter) Write(bytes []byte) (written int, err error) {
	if !w.started {
		w.WriteHeader(w.status)
	}
	for err == nil && written < len(bytes) {
		var n int
		n, err = w.pace.move(http.NewResponseController(w.ResponseWriter).SetWriteDeadline, w.ResponseWriter.Write, bytes[written:min(written+replyBuffer, len(bytes))])
		written += n
	}
	return written, err
}
