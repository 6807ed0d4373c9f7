package gp

import (
	"fmt"
	"strconv"
)

// Kind sorts errors by what the caller can do about them.
type Kind int

// The kinds of Error. The store holds their numbers, so a new kind goes last.
const (
	Invalid      Kind = iota // understood, but wrong
	Malformed                // could not be read
	TooLarge                 // past a limit
	NotFound                 // no such model, study or trial
	Conflict                 // not ready, or at odds with another call
	Precondition             // the version is not the one that the caller expected
	Busy                     // worth trying again shortly
)

// Error is a failure whose text is safe to show to the caller. Any other error is a fault of the service.
type Error struct {
	Kind   Kind
	Code   string // stable, for programs
	Detail string // the cause and the fix, for people
	Field  string // a JSON pointer into the request, if one applies
	Line   int    // in a table, counted from 1, if one applies
	Column string // in a table, if one applies
}

// Errorf returns an Error whose detail is formatted as by fmt.Sprintf.
func Errorf(kind Kind, code, format string, args ...any) *Error {
	return &Error{Kind: kind, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// At sets the JSON pointer of the field at fault, and returns e.
func (e *Error) At(field string) *Error {
	e.Field = field
	return e
}

func (e *Error) Error() string { return e.Detail }

// Warning tells of something in a request that worked but deserves a look.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Warnf returns a Warning whose message is formatted as by fmt.Sprintf.
func Warnf(code, format string, args ...any) Warning {
	return Warning{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Quote quotes a user's text for a message, and shortens it if it is long.
func Quote(text string) string {
	const longest = 60
	count := 0
	for i := range text {
		if count++; count > longest {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}
