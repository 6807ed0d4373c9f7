package express

import (
	"net"
	"sync"
)

// returns is the listener through which connections go back to net/http.
type returns struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newReturns() *returns { return &returns{conns: make(chan net.Conn), closed: make(chan struct{})} }

// put reports false if net/http takes no more connections.
func (l *returns) put(c net.Conn) bool {
	select {
	case l.conns <- c:
		return true
	case <-l.closed:
		return false
	}
}

func (l *returns) Accept() (net.Conn, error) {
	select {
	case c := <-l.conns:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *returns) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *returns) Addr() net.Addr { return &net.TCPAddr{} }
