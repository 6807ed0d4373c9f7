package api

import (
	"bufio"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const replyBuffer = 64 << 10

// Header values that every reply shares.
var (
	jsonType    = []string{"application/json"}
	problemType = []string{"application/problem+json"}
	csvType     = []string{"text/csv; charset=utf-8"}
)

var (
	replyBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, replyBuffer) }}
	replyOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
)

// stream sends what write produces. If write fails within the first buffer, nothing has been sent.
func (x *exchange) stream(status int, contentType []string, write func(*bufio.Writer) error) error {
	buffer := replyBuffers.Get().(*bufio.Writer)
	defer replyBuffers.Put(buffer)
	defer buffer.Reset(nil)
	buffer.Reset(&x.w)
	x.w.status = status
	x.w.Header()["Content-Type"] = contentType
	if contentType[0] != jsonType[0] { // browsers never take JSON for anything else
		x.w.Header().Set("X-Content-Type-Options", "nosniff")
	}
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// reply answers with JSON.
func (x *exchange) reply(status int, value any) error { return x.replyJSON(status, jsonType, value) }

func (x *exchange) replyJSON(status int, contentType []string, value any) error {
	return x.stream(status, contentType, func(w *bufio.Writer) error {
		if err := json.MarshalWrite(w, value, replyOptions); err != nil {
			return err
		}
		return w.WriteByte('\n')
	})
}

// replyCSV answers with a table that a version of a model gave.
func (x *exchange) replyCSV(version int64, write func(io.Writer) error) error {
	x.w.Header().Set("X-Model-Version", strconv.FormatInt(version, 10))
	return x.stream(http.StatusOK, csvType, func(w *bufio.Writer) error { return write(w) })
}

// wantsCSV reports whether Accept names text/csv, and likes JSON no better.
func (x *exchange) wantsCSV() bool {
	accept := strings.ToLower(x.r.Header.Get("Accept"))
	if !strings.Contains(accept, "text/csv") {
		return false
	}
	weights := map[string]float64{}
	for item := range strings.SplitSeq(accept, ",") {
		kind, parameters, _ := mime.ParseMediaType(item)
		weight, err := strconv.ParseFloat(parameters["q"], 64)
		if err != nil {
			weight = 1
		}
		weights[kind] = weight
	}
	return weights["text/csv"] > 0 && weights["text/csv"] >= weights["application/json"]
}
