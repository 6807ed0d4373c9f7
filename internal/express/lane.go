package express

import (
	"bytes"
	"context"
	"net/http"
	"time"
)

// bodyWait is how long the lane waits for a body that trails its head, before it leaves the waiting to net/http.
const bodyWait = time.Second

// body is a request's body, read whole.
type body struct{ bytes.Reader }

func (*body) Close() error { return nil }

// serveLane answers first, and the requests for the lane that follow it. It reports whether
// another kind of request is next, for which the connection has to go back to net/http.
func (s *Server) serveLane(c *conn, first *http.Request, content []byte) bool {
	defer context.AfterFunc(s.closing, c.closeIfIdle)()
	defer context.AfterFunc(s.aborted, func() { c.Close() })()
	c.heads.host = first.Host
	w, r, whole := &reply{conn: c, header: http.Header{}}, new(http.Request), new(body)
	for next := first; next != nil; next, content = s.read(c, content[:0]) {
		client := &presence{conn: c}
		*r = *next.WithContext(client)
		whole.Reset(content)
		r.Body, r.RemoteAddr = whole, first.RemoteAddr
		s.handler.ServeHTTP(w, r)
		client.end()
		if !w.finish() || !s.await(c) {
			return false
		}
	}
	return c.SetReadDeadline(time.Time{}) == nil
}

// await reports whether another request has begun to arrive, before the connection or the server closed.
func (s *Server) await(c *conn) bool {
	c.idle.Store(true)
	err := s.closing.Err()
	if err == nil {
		err = c.SetReadDeadline(time.Now().Add(s.standard.IdleTimeout))
	}
	for err == nil {
		if c.unread = bytes.TrimLeft(c.unread, "\r\n"); len(c.unread) > 0 { // some clients end a body with a new line
			break
		}
		err = c.fill()
	}
	return c.idle.Swap(false) && err == nil
}

// read returns the next request, and appends its body to content. One that is not for the lane is left unread, and is nil.
func (s *Server) read(c *conn, content []byte) (*http.Request, []byte) {
	r, start := c.heads.parse(c.unread)
	if r == nil || !s.takes(r) {
		return nil, nil
	}
	end := start + int(r.ContentLength)
	if len(c.unread) < end && (end > bufferSize || c.SetReadDeadline(time.Now().Add(bodyWait)) != nil) {
		return nil, nil
	}
	for len(c.unread) < end {
		if c.fill() != nil {
			return nil, nil
		}
	}
	content, c.unread = append(content, c.unread[start:end]...), c.unread[end:]
	return r, content
}
