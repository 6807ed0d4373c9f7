package api

import (
	"compress/gzip"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"

	"gpserver/internal/model/gp"
	"gpserver/internal/table"
)

const (
	smallBody       = 2 << 10 // holds too little to be worth pacing; the server's read time-out ends it
	firstBodyBuffer = 256 << 10
	maxFormFields   = 100
	maxFieldBytes   = 1 << 20
)

// openBody returns the request's body, unpacked, and its size if that is known, or else -1.
func (x *exchange) openBody() (io.Reader, int64, error) {
	if x.r.ContentLength > gp.MaxBodyBytes {
		return nil, 0, bodyError(&http.MaxBytesError{})
	}
	w, body := x.w.ResponseWriter, x.r.Body
	if x.r.ContentLength < 0 || x.r.ContentLength > smallBody {
		body = http.MaxBytesReader(w, &pacedBody{ReadCloser: body, w: w}, gp.MaxBodyBytes)
	}
	switch encoding := strings.ToLower(x.r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		return body, x.r.ContentLength, nil
	case "gzip", "x-gzip":
		unpacked, err := gzip.NewReader(body)
		if err != nil {
			return nil, 0, bodyError(err)
		}
		return http.MaxBytesReader(w, unpacked, gp.MaxBodyBytes), -1, nil
	default:
		return nil, 0, refuse(http.StatusUnsupportedMediaType, "unsupported_encoding",
			"Content-Encoding %s is not supported; use gzip or none", gp.Quote(encoding))
	}
}

// readAll reads at most size bytes, or any number if size is -1. It reserves memory
// as they arrive, so that a client cannot hold memory by announcing a large body.
func (x *exchange) readAll(r io.Reader, size int64) ([]byte, error) {
	growth, announced := int64(8), size >= 0
	if !announced {
		size, growth = gp.MaxBodyBytes, 2
	}
	var body []byte
	for {
		if len(body) == cap(body) {
			if len(body) == firstBodyBuffer && announced {
				x.call.Expect(x.ctx, size+table.Memory(body)*size/firstBodyBuffer) // as if the rest were like the start
			}
			// The byte beyond size lets the reader report its end, or that it is past the limit.
			capacity := min(max(firstBodyBuffer, growth*int64(len(body))), size+1)
			if err := x.call.Reserve(x.ctx, capacity, "the body"); err != nil {
				return nil, err
			}
			body = append(make([]byte, 0, capacity), body...)
			x.call.Unreserve(int64(len(body)))
		}
		n, err := r.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		if err == io.EOF {
			return body, nil
		}
		if err != nil {
			return nil, bodyError(err)
		}
	}
}

// readForm returns the part named data, if there is one, and adds the other parts to options.
func (x *exchange) readForm(body io.Reader, size int64, boundary string, options url.Values) (data []byte, err error) {
	form := multipart.NewReader(body, boundary)
	for range maxFormFields {
		part, err := form.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a form that is cut short gives a wrapped io.EOF
			return data, nil
		case err != nil:
			return nil, bodyError(err)
		case part.FormName() == "data" && data != nil:
			return nil, gp.Errorf(gp.Invalid, "repeated_field", "the form has two parts named data; send one table").At("/data")
		case part.FormName() == "data":
			data, err = x.readAll(part, size)
		case part.FileName() != "" && data == nil:
			return nil, gp.Errorf(gp.Invalid, "unknown_field",
				"the file must be in the field data, not %s: use curl -F data=@FILE", gp.Quote(part.FormName()))
		default:
			err = x.readField(part, options)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, gp.Errorf(gp.TooLarge, "form_too_large", "the form has more than %d fields", maxFormFields)
}

func (x *exchange) readField(part *multipart.Part, options url.Values) error {
	value, err := io.ReadAll(io.LimitReader(part, maxFieldBytes+1))
	if err != nil {
		return bodyError(err)
	}
	if len(value) > maxFieldBytes {
		return gp.Errorf(gp.TooLarge, "form_too_large", "the field %s is over 1 MiB; the table goes in the field data", gp.Quote(part.FormName()))
	}
	options.Add(part.FormName(), string(value))
	return x.call.Reserve(x.ctx, int64(len(value)), "the body")
}

func bodyError(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return gp.Errorf(gp.TooLarge, "body_too_large",
			"the body is over %d MiB, unpacked; send fewer rows at a time, or fewer digits", gp.MaxBodyBytes>>20)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "body_too_slow", "the body stalled, or came slower than %d KiB a second", slowestRate>>10)
	}
	return gp.Errorf(gp.Malformed, "unreadable_body",
		"the body is not what its Content-Type, Content-Encoding and Content-Length say: %s", shorten(err.Error()))
}
