package express

import (
	"bytes"
	"context"
	"net/http"
	"time"
)

// serveLane answers first, and the requests for the lane that follow it. It reports whether
// another kind of request is next, for which the connection has to go back to net/http.
func (s *Server) serveLane(c *conn, first *http.Request) bool {
	defer context.AfterFunc(s.closing, c.closeIfIdle)()
	defer context.AfterFunc(s.aborted, func() { c.Close() })()
	c.heads.host = first.Host
	w, r, content := &reply{conn: c, header: http.Header{}}, new(http.Request), new(body)
	for head := first; head != nil; head = s.nextHead(c) {
		if !content.receive(c, int(head.ContentLength), s.standard.ReadTimeout) {
			w.header.Set("Connection", "close")
		}
		client := &presence{conn: c}
		*r = *head.WithContext(client)
		r.Body, r.RemoteAddr = content, first.RemoteAddr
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

// nextHead takes the head of the next request. One that is not for the lane is left unread, and is nil.
func (s *Server) nextHead(c *conn) *http.Request {
	r, size := c.heads.parse(c.unread)
	if r == nil || !s.takes(r) {
		return nil
	}
	c.unread = c.unread[size:]
	return r
}
