package kernel

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gpserver/internal/model/gp"
)

const namePattern = `[\pL_][\pL\pM\pN_.]*`

var (
	nameToken   = regexp.MustCompile(`^` + namePattern)
	numberToken = regexp.MustCompile(`^[-+]?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?`)
	dateToken   = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[-+]\d\d:\d\d)?)?`)
)

const secondsPerDay = 86400

var unitSeconds = map[string]float64{
	"s": 1, "min": 60, "h": 3600, "d": secondsPerDay, "w": 7 * secondsPerDay, "y": 365.2425 * secondsPerDay,
}

func invalid(format string, args ...any) *gp.Error {
	return gp.Errorf(gp.Invalid, "invalid_kernel", "kernel: "+format, args...).At("/kernel")
}

func tooLarge(format string, args ...any) *gp.Error {
	return gp.Errorf(gp.TooLarge, "kernel_too_large", "kernel: "+format, args...).At("/kernel")
}

// scanner reads tokens. After the first error it finds nothing more, so callers check err once, at the end.
type scanner struct {
	rest string
	err  *gp.Error
}

func (s *scanner) fail(err *gp.Error) {
	if s.err == nil {
		s.err, s.rest = err, ""
	}
}

func (s *scanner) expected(what string) {
	found := "the end"
	if s.skip(); s.rest != "" {
		found = gp.Quote(s.rest)
	}
	s.fail(invalid("expected %s, but found %s", what, found))
}

func (s *scanner) skip() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

func (s *scanner) accept(token string) (found bool) {
	s.skip()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) require(token string) {
	if !s.accept(token) {
		s.expected(fmt.Sprintf("%q", token))
	}
}

func (s *scanner) match(token *regexp.Regexp) string {
	s.skip()
	text := token.FindString(s.rest)
	s.rest = s.rest[len(text):]
	return text
}

func (s *scanner) name(what string) string {
	name := s.match(nameToken)
	if name == "" {
		s.expected(what)
	}
	return name
}

func (s *scanner) inputName() string {
	if s.skip(); !strings.HasPrefix(s.rest, `"`) {
		return s.name("an input's name, in double quotes unless it is one word")
	}
	quoted, err := strconv.QuotedPrefix(s.rest)
	if err != nil {
		s.expected("a name that ends in a double quote")
		return ""
	}
	s.rest = s.rest[len(quoted):]
	name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
	return name
}

// number reads a plain number, or a duration or date in days.
func (s *scanner) number() (value float64, temporal bool) {
	if date := s.match(dateToken); date != "" {
		return s.days(date), true
	}
	text := s.match(numberToken)
	if text == "" {
		s.expected("a number")
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.fail(invalid("%s is too large a number", gp.Quote(text)))
	}
	unit := s.unit()
	if unit == "" {
		return value, false
	}
	seconds, known := unitSeconds[unit]
	if !known {
		s.fail(invalid("%s is not a unit of time; use s, min, h, d, w or y (a month is 30.44d)", gp.Quote(unit)))
	}
	return value * (seconds / secondsPerDay), true
}

func (s *scanner) unit() string {
	after := strings.TrimLeftFunc(s.rest, unicode.IsLetter)
	unit := s.rest[:len(s.rest)-len(after)]
	s.rest = after
	return unit
}

func (s *scanner) days(date string) float64 {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.Parse(layout, date); err == nil {
			return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay
		}
	}
	s.fail(invalid("%s is not a time; write it as 2024-01-31 or 2024-01-31T12:00:00Z", gp.Quote(date)))
	return 0
}
