package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// fileSource is the rows of a file.
type fileSource struct {
	text        []byte
	linesBefore int
	delimiter   rune
	header      []string // passed over where files that were joined repeat it
	width       int      // a row's further cells must be empty
	kept        []int    // the fields that are the table's columns
	filled      []bool   // the result of filledColumns
}

func (f *fileSource) scan(visit func([]string, int) error) error {
	needed, cells := f.kept[len(f.kept)-1]+1, make([]string, len(f.kept))
	for from := newSplitter(f.text, f.linesBefore, f.delimiter); ; {
		row, err := from.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(row.cells) == 1 && needed > 1 && strings.HasPrefix(row.cells[0], "#"):
			continue
		case len(row.cells) < needed, len(row.cells) > f.width && !isRule(row.cells[f.width:]):
			return lineErrorf(row.line, gp.Invalid, "ragged_row", "has %s where the table has %s: %s; a cell that holds the delimiter needs quotes",
				plural(len(row.cells), "cell"), plural(needed, "column"), gp.Quote(string(bytes.TrimSpace(f.text[row.start:row.end]))))
		case slices.Equal(row.cells, f.header) && kindOf(f.header[len(f.header)-1]) == textKind && len(f.header) > 1:
			continue
		}
		for j, field := range f.kept {
			cells[j] = row.cells[field]
		}
		if err := visit(cells, row.line); err != nil {
			return err
		}
	}
}

// filledColumns reports which fields hold something in any row.
func (f *fileSource) filledColumns() []bool {
	if f.filled != nil {
		return f.filled
	}
	f.filled = make([]bool, f.width)
	for from := newSplitter(f.text, 0, f.delimiter); ; {
		row, err := from.next()
		if err != nil { // scan reports any fault
			return f.filled
		}
		for j, cell := range row.cells[:min(f.width, len(row.cells))] {
			f.filled[j] = f.filled[j] || cell != ""
		}
	}
}

// countRows bounds the number of rows by those of lines and delimiters, and counts them only if the bound passes a limit.
func (f *fileSource) countRows(width int) (int, error) {
	rows := bytes.Count(f.text, []byte{'\n'}) + 1
	if width > 1 {
		delimiters := bytes.Count(f.text, []byte{byte(f.delimiter)})
		if f.delimiter == ' ' {
			delimiters += bytes.Count(f.text, []byte{'\t'})
		}
		rows = min(rows, delimiters/(width-1)+1)
	}
	if checkSize("", rows, width) == nil {
		return rows, nil
	}
	rows = 0
	err := f.scan(func([]string, int) error {
		rows++
		return checkSize("", rows, 1)
	})
	return rows, err
}
