package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"gpserver/internal/model/gp"
)

// noDelimiter splits nothing, for a table of one column. A space stands for any run of spaces and tabs.
const noDelimiter = '\x1f'

// record is one row of a file, with its cells trimmed.
type record struct {
	cells      []string
	line       int
	start, end int  // in the text; start may take in empty lines
	afterBlank bool // an empty row stands above it
	quoted     bool // its first cell is
}

// splitter yields the rows of a text that are neither empty nor comments.
type splitter struct {
	text        []byte
	linesBefore int
	delimiter   rune
	feed        feed
	csv         *csv.Reader
}

func newSplitter(text []byte, linesBefore int, delimiter rune) *splitter {
	s := &splitter{text: text, linesBefore: linesBefore, delimiter: delimiter, feed: feed{rest: text, tabsAsSpaces: delimiter == ' '}}
	s.csv = newCSVReader(&s.feed, delimiter)
	s.csv.LazyQuotes = true // for 5" pipe
	return s
}

func newCSVReader(from io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = delimiter, -1, true
	reader.TrimLeadingSpace = delimiter != '\t' // which would take empty cells with it
	return reader
}

// next returns the next row, whose cells it reuses, or io.EOF.
func (s *splitter) next() (record, error) {
	for afterBlank := false; ; {
		start := int(s.csv.InputOffset())
		first := len(s.text) - len(bytes.TrimLeft(s.text[start:], "\n"))
		s.feed.allowance = maxRowBytes + first - start
		cells, err := s.csv.Read()
		if errors.Is(err, io.EOF) {
			return record{}, io.EOF
		}
		end := int(s.csv.InputOffset())
		if err != nil || len(cells) > maxColumns {
			return record{}, s.errorAt(first, gp.TooLarge, "row_too_long", "is too long for a row; is a quote left open?")
		}
		if !s.quotesAreSound(s.text[first:end]) {
			return record{}, s.errorAt(first, gp.Malformed, "open_quote", `has a quote that is not closed at the end of its cell; within a quoted cell, write a quote as ""`)
		}
		for j, cell := range cells {
			cells[j] = strings.TrimSpace(cell)
		}
		afterBlank = afterBlank || first > start
		switch {
		case isRule(cells) && (len(cells) > 1 || s.text[first] != '"'): // a lone "" is a missing value
			afterBlank = true
		case s.text[first] != '#' || !isComment(string(s.text[first:min(first+2, end)])):
			line, _ := s.csv.FieldPos(0)
			return record{cells: cells, line: s.linesBefore + line, start: start, end: end, afterBlank: afterBlank, quoted: s.text[first] == '"'}, nil
		}
	}
}

// quotesAreSound holds a row of several lines to the strict rules, so that a stray quote cannot swallow the rows below it.
func (s *splitter) quotesAreSound(row []byte) bool {
	if at := bytes.IndexByte(row, '\n'); at < 0 || at == len(row)-1 {
		return true
	}
	_, err := newCSVReader(&feed{rest: row, allowance: len(row), tabsAsSpaces: s.feed.tabsAsSpaces}, s.delimiter).Read()
	return err == nil
}

func (s *splitter) errorAt(offset int, kind gp.Kind, code, fault string) error {
	return lineErrorf(s.linesBefore+1+bytes.Count(s.text[:offset], []byte{'\n'}), kind, code, "%s", fault)
}

// lineErrorf returns an error about a line, whose number starts the message.
func lineErrorf(line int, kind gp.Kind, code, format string, args ...any) error {
	err := gp.Errorf(kind, code, "line %d "+format, append([]any{line}, args...)...)
	err.Line = line
	return err
}

// isRule reports whether a row is empty, or is a line drawn with dashes.
func isRule(cells []string) bool {
	for _, cell := range cells {
		if cell != "" && (len(cell) < 3 || isDigit(cell[len(cell)-1]) || strings.Trim(cell, "-=:+`") != "") {
			return false
		}
	}
	return true
}

// feed hands text to the CSV reader, and stops a row that grows past its allowance before the reader has split it.
type feed struct {
	rest         []byte
	allowance    int
	tabsAsSpaces bool
}

func (f *feed) Read(into []byte) (int, error) {
	switch {
	case len(f.rest) == 0:
		return 0, io.EOF
	case f.allowance <= 0:
		return 0, io.ErrShortBuffer
	}
	n := copy(into, f.rest)
	f.rest, f.allowance = f.rest[n:], f.allowance-n
	for i := 0; f.tabsAsSpaces && i < n; i++ {
		if into[i] == '\t' {
			into[i] = ' '
		}
	}
	return n, nil
}
