package table

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// tokens walks JSON that the library has validated, and so needs to check nothing.
// That makes it several times as fast as reading each number through a jsontext.Decoder.
type tokens[Text string | []byte] struct {
	text Text
	at   int
}

var (
	betweenTokens = byteSet(" \t\r\n,:")
	endsLiteral   = byteSet(" \t\r\n,]}")
)

// peek moves to the next token and returns its first byte.
func (s *tokens[Text]) peek() byte {
	for betweenTokens[s.text[s.at]] {
		s.at++
	}
	return s.text[s.at]
}

// enter moves into the list or object that is next.
func (s *tokens[Text]) enter() {
	s.peek()
	s.at++
}

// more reports whether the list or object has another value, and leaves it if not.
func (s *tokens[Text]) more() bool {
	if c := s.peek(); c == ']' || c == '}' {
		s.at++
		return false
	}
	return true
}

// value returns the next value, whole.
func (s *tokens[Text]) value() Text {
	first := s.peek()
	text, start, end := s.text, s.at, s.at+1
	switch first {
	case '[', '{':
		for s.enter(); s.more(); {
			s.value()
		}
		end = s.at
	case '"':
		for ; text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end++
	default:
		for end < len(text) && !endsLiteral[text[end]] {
			end++
		}
	}
	s.at = end
	return text[start:end]
}

// Cells that stand for JSON values with no text. They are not UTF-8, so no user's text equals them.
const (
	nullCell   = "\xffnull"
	nestedCell = "\xffnested"
)

// cellOf returns the text of a JSON value.
func cellOf(value string) string {
	switch value[0] {
	case 'n':
		return nullCell
	case '[', '{':
		return nestedCell
	case '"':
		return strings.TrimSpace(unquote(value))
	}
	return value
}

func unquote(value string) string {
	if !strings.Contains(value, `\`) {
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // valid, as is all the text
	return string(text)
}

// floatOf returns a JSON value as a number, if it is one that a float64 holds.
func floatOf(value []byte) (float64, bool) {
	if value[0] != '-' && !isDigit(value[0]) {
		return math.NaN(), false
	}
	number, err := strconv.ParseFloat(string(value), 64)
	return number, err == nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
