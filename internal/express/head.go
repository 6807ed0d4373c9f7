package express

import (
	"bufio"
	"bytes"
	"net/http"
	"strconv"
	"strings"
)

const lengthField = "Content-Length"

// heads parses the heads of one connection's requests. A client's heads tend to differ
// in nothing but their Content-Length, and then they share one URL and one Header.
type heads struct {
	host   string // as http.Server has accepted it on this connection
	reader bufio.Reader

	last          *http.Request
	before, after []byte // last's head, on each side of the length's digits
}

// parse returns a request without its body, and the size of its head. It returns nil if text does not
// start with a whole head, or if http.Server might refuse it. The request holds until the next call.
func (h *heads) parse(text []byte) (*http.Request, int) {
	if size, same := h.repeat(text); same {
		return h.last, size
	}
	source := bytes.NewReader(text)
	h.reader.Reset(source)
	r, err := http.ReadRequest(&h.reader)
	if err != nil || !h.sound(r) {
		return nil, 0
	}
	size := len(text) - source.Len() - h.reader.Buffered()
	h.remember(r, text[:size])
	return r, size
}

// sound makes the checks that http.Server adds to those of http.ReadRequest.
func (h *heads) sound(r *http.Request) bool {
	for name := range r.Header {
		if strings.Contains(name, " ") {
			return false
		}
	}
	return r.Host != "" && r.Host == h.host
}

// remember keeps a head that states its length on one line, in the plainest way.
func (h *heads) remember(r *http.Request, head []byte) {
	h.last = nil
	digits, at, start := strconv.FormatInt(r.ContentLength, 10), 0, 0
	for line := range bytes.Lines(head) {
		if name, value, _ := bytes.Cut(line, []byte(":")); bytes.EqualFold(name, []byte(lengthField)) {
			if start > 0 || string(value) != " "+digits+"\r\n" {
				return
			}
			start = at + len(lengthField+": ")
		}
		at += len(line)
	}
	if start > 0 && r.ContentLength >= 0 {
		h.last, h.before, h.after = r, append(h.before[:0], head[:start]...), append(h.after[:0], head[start+len(digits):]...)
	}
}

// repeat reports whether text starts with the last head, whatever its length, and if so gives last that length.
func (h *heads) repeat(text []byte) (size int, same bool) {
	rest, same := bytes.CutPrefix(text, h.before)
	end := bytes.IndexByte(rest, '\r')
	if h.last == nil || !same || end < 0 || !bytes.HasPrefix(rest[end:], h.after) {
		return 0, false
	}
	digits := string(rest[:end])
	length, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return 0, false
	}
	h.last.ContentLength, h.last.Header[lengthField][0] = int64(length), digits
	return len(h.before) + end + len(h.after), true
}
