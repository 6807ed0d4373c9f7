package express

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// patience only ends a test that would otherwise hang.
const patience = 20 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// echo answers with what it was asked, and says in a header whether that came through the lane.
func echo(w http.ResponseWriter, r *http.Request) {
	content, err := io.ReadAll(r.Body)
	_, inLane := w.(*reply)
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("Lane", fmt.Sprint(inLane))
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	fmt.Fprintln(w, r.Method, r.Host, r.URL, r.Header, r.ContentLength, string(content), err)
}

func standard(handler http.HandlerFunc) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: patience, ReadTimeout: patience, IdleTimeout: patience, ErrorLog: log.New(io.Discard, "", 0)}
}

// withLane lets every path that starts with /quick use the lane.
func withLane(server *http.Server) *Server {
	return New(server, func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/quick") })
}

type server interface {
	Serve(net.Listener) error
	Shutdown(context.Context) error
}

// listen serves until the test ends, and returns the address.
func listen(t testing.TB, s server) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go s.Serve(listener) //nolint:errcheck // only Shutdown ends it
	t.Cleanup(func() { _ = s.Shutdown(t.Context()) })
	return listener.Addr().String()
}

// client is one connection, written byte by byte as a test likes.
type client struct {
	*net.TCPConn
	t  testing.TB
	in *bufio.Reader
}

func dial(t testing.TB, address string) *client {
	c := must(net.Dial("tcp", address)).(*net.TCPConn)
	t.Cleanup(func() { c.Close() })
	_ = c.SetDeadline(time.Now().Add(patience))
	return &client{c, t, bufio.NewReader(c)}
}

func post(path, content string, fields ...string) string {
	lines := append([]string{"POST " + path + " HTTP/1.1", "Host: here", fmt.Sprint("Content-Length: ", len(content))}, fields...)
	return strings.Join(lines, "\r\n") + "\r\n\r\n" + content
}

func (c *client) send(text string) *client {
	must(io.WriteString(c, text))
	return c
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (c *client) receive() (answer, error) {
	r, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return answer{}, err
	}
	defer r.Body.Close()
	content, err := io.ReadAll(r.Body)
	return answer{r.StatusCode, r.Header, string(content)}, err
}

// want checks that the next reply is echo's to a request with this content.
func (c *client) want(inLane bool, content string) {
	c.t.Helper()
	a, err := c.receive()
	if err != nil || a.status != http.StatusOK || a.header.Get("Lane") != fmt.Sprint(inLane) || !strings.HasSuffix(a.body, " "+content+" <nil>\n") {
		c.t.Fatalf("got %d, %v, %.200q and %v; want %.20q with lane %v", a.status, a.header, a.body, err, content, inLane)
	}
	if _, err := http.ParseTime(a.header.Get("Date")); err != nil {
		c.t.Error(err)
	}
}

func (c *client) wantClosed() {
	c.t.Helper()
	if rest, err := io.ReadAll(c.in); err != nil || len(rest) > 0 {
		c.t.Fatalf("got %q and %v, want the end", rest, err)
	}
}
