package table

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode"
)

var (
	totalLabel   = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|合计|合計|итого):?$`)
	summaryLabel = regexp.MustCompile(`(?i)^(total|grand total|sum|mean|average|avg|median|min|max|count|std|all)\b`)
)

// footer is the totals and notes below a table's rows.
type footer struct {
	lines     []string // from the last one up
	start     int      // in the text
	sureStart int      // of the lines that cannot be rows, even faulty ones
}

func (l layout) findFooter(text []byte) footer {
	const mostLines = 50
	f := footer{start: len(text), sureStart: len(text)}
	for len(f.lines) < mostLines && len(text)-f.start < sampleBytes {
		above, line := cutLastLine(bytes.TrimRight(text[:f.start], "\n"))
		start := len(above)
		if start == 0 || bytes.Count(line, []byte{'"'})%2 == 1 { // the only row, or the end of a cell of several lines
			break
		}
		next, err := newSplitter(line, 0, l.delimiter).next()
		row, isBlank := newSampleRow(next), errors.Is(err, io.EOF)
		if !isBlank && !l.isFooter(row, above) {
			break
		}
		if !isBlank {
			f.lines = append(f.lines, string(line))
		}
		if f.sureStart == f.start && (isBlank || l.cannotBeRow(row)) {
			f.sureStart = start
		}
		f.start = start
	}
	return f
}

func (l layout) cannotBeRow(row sampleRow) bool {
	label := row.filled()[0]
	_, misfitting := l.fit(row)
	return strings.Contains(label, ": ") || strings.HasSuffix(label, ":") || misfitting > 0 && (len(row.cells) != l.width || summaryLabel.MatchString(label))
}

// isFooter tells a note or total from a faulty row, which must not be dropped in silence.
func (l layout) isFooter(row sampleRow, above []byte) bool {
	filled := row.filled()
	if len(filled) == 0 {
		return false
	}
	label := filled[0]
	fitting, misfitting := l.fit(row)
	if l.delimiter == ' ' && misfitting > max(1, fitting) {
		return true // a sentence, split into its words
	}
	if kindOf(label) != textKind || isDigit(label[0]) && !strings.Contains(label, " ") || !strings.ContainsFunc(label, unicode.IsLetter) {
		return false
	}
	isNew := !bytes.Contains(above, []byte(label)) // and so no level, whole or cut short
	switch {
	case totalLabel.MatchString(label) && fitting > 0:
		return misfitting > 0 || isNew
	case summaryLabel.MatchString(label) && (misfitting > 0 || isNew && followsTotal(above, l.delimiter)):
		return true
	case l.isSetApart(above):
		return isNew && (misfitting > 0 || len(filled) == 1 && l.width > 1) || len(row.cells) < l.usedWidth()
	case l.width == 1:
		return false
	case len(filled) == 1:
		return misfitting > 0 || isNew && len(row.cells) == 1 || strings.Contains(label, ": ")
	}
	return fitting == 0 && (len(row.cells) != l.width || misfitting > 1) || strings.HasSuffix(label, ":")
}

// followsTotal reports whether one of the last few lines starts with a word for a total.
func followsTotal(above []byte, delimiter rune) bool {
	for range 4 {
		var line []byte
		above, line = cutLastLine(above)
		if label, _, _ := bytes.Cut(line, []byte{byte(delimiter)}); totalLabel.Match(bytes.Trim(label, `" `)) {
			return true
		}
	}
	return false
}

// cutLastLine takes text that ends with a newline, and returns such text.
func cutLastLine(text []byte) (above, line []byte) {
	text = bytes.TrimSuffix(text, []byte{'\n'})
	start := bytes.LastIndexByte(text, '\n') + 1
	return text[:start], text[start:]
}

// isSetApart reports whether an empty row, and no row of data, lies just above.
func (l layout) isSetApart(above []byte) bool {
	for range 10 {
		var line []byte
		if above, line = cutLastLine(above); len(above) == 0 {
			return false
		}
		row, err := newSplitter(line, 0, l.delimiter).next()
		if err != nil || l.isData(newSampleRow(row)) {
			return err != nil
		}
	}
	return false
}
