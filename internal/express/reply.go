package express

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
	"time"
)

const longestHeld = 4 << 10

// reply is the http.ResponseWriter of a connection in the lane. A short body is held back, so that it
// goes out with its head and its length in one write. A longer one goes in chunks.
type reply struct {
	conn   *conn
	header http.Header
	status int
	held   []byte
	chunks io.WriteCloser // nil until the head has gone

	date   []byte
	second int64 // of date
}

func (w *reply) Header() http.Header { return w.header }

func (w *reply) WriteHeader(status int) { w.status = cmp.Or(w.status, status) }

// SetWriteDeadline is for http.ResponseController.
func (w *reply) SetWriteDeadline(deadline time.Time) error { return w.conn.SetWriteDeadline(deadline) }

func (w *reply) Write(body []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	if w.chunks == nil {
		if len(w.held)+len(body) <= longestHeld {
			w.held = append(w.held, body...)
			return len(body), nil
		}
		w.writeHead(-1)
		w.chunks = httputil.NewChunkedWriter(w.conn.out)
		_, _ = w.chunks.Write(w.held) // out keeps its first error for every later call
	}
	return w.chunks.Write(body)
}

// writeHead takes a length of -1 for a body in chunks.
func (w *reply) writeHead(length int) {
	if now := time.Now(); now.Unix() != w.second {
		w.date, w.second = now.UTC().AppendFormat(w.date[:0], http.TimeFormat), now.Unix()
	}
	head := strconv.AppendInt(append(w.conn.out.AvailableBuffer(), "HTTP/1.1 "...), int64(w.status), 10)
	head = append(append(head, ' '), http.StatusText(w.status)...)
	head = append(append(head, "\r\nDate: "...), w.date...)
	if length < 0 {
		head = append(head, "\r\nTransfer-Encoding: chunked"...)
	} else {
		head = strconv.AppendInt(append(head, "\r\nContent-Length: "...), int64(length), 10)
	}
	_, _ = w.conn.out.Write(append(head, "\r\n"...))
	_ = w.header.Write(w.conn.out)
	_, _ = w.conn.out.WriteString("\r\n")
}

// finish sends what is left, and makes way for the next reply. It reports whether the connection stays open.
func (w *reply) finish() bool {
	w.WriteHeader(http.StatusOK)
	if w.chunks == nil {
		w.writeHead(len(w.held))
		_, _ = w.conn.out.Write(w.held)
	} else {
		w.chunks.Close()
		_, _ = w.conn.out.WriteString("\r\n")
	}
	open := w.conn.out.Flush() == nil && w.SetWriteDeadline(time.Time{}) == nil && w.header.Get("Connection") != "close"
	clear(w.header)
	w.status, w.held, w.chunks = 0, w.held[:0], nil
	return open
}
