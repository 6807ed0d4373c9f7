package table

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

var (
	totalLabel   = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|合计|合計|итого):?$`)
	summaryLabel = regexp.MustCompile(`(?i)^(total|grand total|sum|mean|average|avg|median|min|max|count|std|all)\b`)
)

// cutFooter returns the length of text without the totals and notes below its rows, and those notes.
func (l layout) cutFooter(text []byte) (size int, footer []string) {
	const mostLines = 50
	for size = len(text); len(footer) < mostLines; {
		rest := bytes.TrimRight(text[:size], "\n")
		start := bytes.LastIndexByte(rest, '\n') + 1
		line := rest[start:]
		if start == 0 || bytes.Count(line, []byte{'"'})%2 == 1 { // the only row, or the end of a cell of several lines
			break
		}
		if row, err := newSplitter(line, 0, l.delimiter).next(); err == nil {
			if !l.isFooter(newSampleRow(row), rest[:start]) {
				break
			}
			footer = append(footer, string(line))
		} else if len(line) > maxColumns || len(text)-start > sampleBytes {
			break
		}
		size = start
	}
	return size, footer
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
		return misfitting > 0 || len(row.cells) < l.usedWidth() || len(filled) == 1 && l.width > 1 && strings.Contains(label, " ")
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
