package express

import (
	"bufio"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
)

// bufferSize is the longest head that the lane parses, and the longest body that it takes.
const bufferSize = 4 << 10

// conn is a connection that has been in the lane. It keeps its buffers while net/http has it.
type conn struct {
	net.Conn
	unread []byte // taken from the network, and not yet part of any request
	buffer []byte
	heads  heads
	out    *bufio.Writer
	idle   atomic.Bool
}

// hijack takes a connection from net/http, with whatever that has read ahead.
func hijack(w http.ResponseWriter) (*conn, error) {
	taken, ahead, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	c, known := taken.(*conn)
	if !known {
		c = &conn{Conn: taken, buffer: make([]byte, bufferSize), out: ahead.Writer}
	}
	early, err := ahead.Peek(ahead.Reader.Buffered())
	c.unread = slices.Concat(early, c.unread)
	return c, err
}

// Read gives net/http the unread bytes first.
func (c *conn) Read(into []byte) (int, error) {
	if len(c.unread) == 0 {
		return c.Conn.Read(into)
	}
	n := copy(into, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// CloseWrite lets net/http refuse a large body without the reset that would lose its reply.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

// fill waits for more bytes. There must be fewer than bufferSize unread.
func (c *conn) fill() error {
	kept := copy(c.buffer, c.unread)
	n, err := c.Conn.Read(c.buffer[kept:])
	c.unread = c.buffer[:kept+n]
	return err
}

func (c *conn) closeIfIdle() {
	if c.idle.Swap(false) {
		c.Close()
	}
}
