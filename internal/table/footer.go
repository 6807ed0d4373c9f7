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
		rest := bytes.TrimRight(text[:f.start], "\n")
		start := bytes.LastIndexByte(rest, '\n') + 1
		line := rest[start:]
		if start == 0 || bytes.Count(line, []byte{'"'})%2 == 1 { // the only row, or the end of a cell of several lines
			break
		}
		next, err := newSplitter(line, 0, l.delimiter).next()
		row, isBlank := newSampleRow(next), errors.Is(err, io.EOF)
		if !isBlank && !l.isFooter(row, rest[:start]) {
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
	return len(row.cells) < l.usedWidth() || strings.Contains(label, ": ") || strings.HasSuffix(label, ":") || misfitting > 0 && summaryLabel.MatchString(label)
}

// isFooter tells a note or total from a faulty row, which must not be dropped in silence.
func (l layout) isFooter(row sampleRow, above []byte) bool {
	filled := row.filled()
	if len(filled) == 0 {
		return false
	}
	label := filled[0]
	fitting, misfitting := l.fit(row)
	switch isProse := kindOf(label) == textKind && (!isDigit(label[0]) || strings.Contains(label, " ")) && strings.ContainsFunc(label, unicode.IsLetter); {
	case !isProse && (l.delimiter != ' ' || fitting > 1 || misfitting == 0 || len(row.cells) == l.width):
		return false
	case totalLabel.MatchString(label) && fitting > 0:
		return misfitting > 0 || !bytes.Contains(above, []byte(label))
	case summaryLabel.MatchString(label) && misfitting > 0:
		return true
	case l.isSetApart(above):
		return misfitting > 0 && l.kinds[0] != textKind || len(row.cells) < l.usedWidth() || len(filled) == 1 && l.width > 1 && strings.Contains(label, " ")
	case l.width == 1:
		return false
	case len(filled) == 1:
		return misfitting > 0 || strings.ContainsAny(label, " :") && (len(row.cells) == 1 || strings.Contains(label, ":"))
	}
	return len(row.cells) != l.width && fitting == 0 || strings.HasSuffix(label, ":")
}

// isSetApart reports whether an empty row, and no row of data, lies just above.
func (l layout) isSetApart(above []byte) bool {
	for range 10 {
		above = bytes.TrimSuffix(above, []byte{'\n'})
		start := bytes.LastIndexByte(above, '\n') + 1
		if start == 0 {
			return false
		}
		row, err := newSplitter(above[start:], 0, l.delimiter).next()
		if err != nil {
			return true
		}
		if l.isData(newSampleRow(row)) {
			return false
		}
		above = above[:start]
	}
	return false
}
