package api

import (
	"errors"
	"fmt"
	"net/http"

	"gpserver/internal/model/gp"
	"gpserver/internal/service"
)

// problem is an error reply in the form of RFC 9457.
type problem struct {
	Title     string `json:"title"`
	Status    int    `json:"status"`
	Code      string `json:"code"`
	Detail    string `json:"detail"`
	Field     string `json:"field,omitzero"`
	Line      int    `json:"line,omitzero"`
	Column    string `json:"column,omitzero"`
	RequestID string `json:"request_id,omitzero"`
}

func (p *problem) Error() string { return p.Detail }

// refuse returns an error that only HTTP has a word for. All others are a *gp.Error.
func refuse(status int, code, format string, args ...any) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// statusClientLeft is nginx's code for a request that its client gave up, which only logs and metrics see.
const statusClientLeft = 499

var (
	statusOfKind = map[gp.Kind]int{
		gp.Invalid:      http.StatusUnprocessableEntity,
		gp.Malformed:    http.StatusBadRequest,
		gp.TooLarge:     http.StatusRequestEntityTooLarge,
		gp.NotFound:     http.StatusNotFound,
		gp.Conflict:     http.StatusConflict,
		gp.Precondition: http.StatusPreconditionFailed,
		gp.Busy:         http.StatusServiceUnavailable,
	}
	statusOfCode = map[string]int{
		service.CodeQueueFull: http.StatusTooManyRequests,
		service.CodeInternal:  http.StatusInternalServerError,
	}
	retryAfterOfCode = map[string]string{
		service.CodeNotReady:   "2",
		service.CodeFitPending: "2",
		service.CodeInProgress: "1",
		service.CodeQueueFull:  "10",
	}
)

// toProblem is the one place where an error becomes HTTP.
func toProblem(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	known, ok := errors.AsType[*gp.Error](err)
	if !ok {
		return refuse(http.StatusInternalServerError, service.CodeInternal, "the service failed; its log has the cause, under this request_id")
	}
	status, special := statusOfCode[known.Code]
	if !special {
		status = statusOfKind[known.Kind]
	}
	p := refuse(status, known.Code, "%s", known.Detail)
	p.Field, p.Line, p.Column = shorten(known.Field), known.Line, shorten(known.Column)
	return p
}

// fail answers with an error.
func (x *exchange) fail(err error) *problem {
	p := toProblem(err)
	if x.ctx.Err() != nil && p.Status >= http.StatusInternalServerError {
		p = refuse(statusClientLeft, "client_left", "the client closed the connection")
	}
	p.RequestID = x.requestID
	if seconds, passes := retryAfterOfCode[p.Code]; passes {
		x.w.Header().Set("Retry-After", seconds)
	} else if p.Status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "2")
	}
	_ = x.replyJSON(p.Status, problemType, p) // a client that cannot be written to cannot be told so
	return p
}

// shorten keeps text that repeats part of a request to a readable length.
func shorten(text string) string {
	const longest = 200
	if len(text) > longest {
		return text[:longest] + "…"
	}
	return text
}
