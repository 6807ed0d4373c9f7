package express

import (
	"bytes"
	"errors"
	"io"
	"time"
)

// body is a request's body in the lane, which has arrived whole or has failed to.
type body struct {
	content bytes.Buffer
	err     error // what follows content, if not the end
}

// receive takes the next size bytes from a connection, and reports whether they all came in time.
func (b *body) receive(c *conn, size int, timeout time.Duration) bool {
	b.err = nil
	if len(c.unread) < size {
		b.err = c.SetReadDeadline(time.Now().Add(timeout))
	}
	for len(c.unread) < size && b.err == nil {
		b.err = c.fill()
	}
	if errors.Is(b.err, io.EOF) {
		b.err = io.ErrUnexpectedEOF
	}
	arrived := min(size, len(c.unread))
	b.content.Reset()
	b.content.Write(c.unread[:arrived])
	c.unread = c.unread[arrived:]
	return b.err == nil
}

func (b *body) Read(into []byte) (int, error) {
	if b.content.Len() == 0 && b.err != nil {
		return 0, b.err
	}
	return b.content.Read(into)
}

func (*body) Close() error { return nil }
