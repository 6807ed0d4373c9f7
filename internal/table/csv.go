package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// FromCSV finds the table in a file of delimited text. It keeps no reference to body.
func FromCSV(body []byte, o Options) (Table, error) {
	if err := notContents(body); err != nil {
		return Table{}, err
	}
	text, err := decode(body, o)
	if err != nil {
		return Table{}, err
	}
	if err := notTable(text, o); err != nil {
		return Table{}, err
	}
	p := cutPreamble(text)
	text = text[p.size:]
	s := sampleFile(text, p, o)
	if s.err != nil {
		return Table{}, s.err
	}
	if len(s.rows) == 0 {
		return Table{}, gp.Errorf(gp.Invalid, "no_rows", "the table is empty; %s", howToSend)
	}
	l, err := findLayout(s, p, o.header)
	if err != nil {
		return Table{}, err
	}
	if l.first == len(l.rows) {
		return Table{}, gp.Errorf(gp.Invalid, "no_rows", "the table has a header but no rows; if line %d is a row, give header=false", l.header.line)
	}
	return l.table(text, p, o)
}

func notTable(text []byte, o Options) error {
	if head := bytes.TrimSpace(text[:min(len(text), 64)]); bytes.HasPrefix(head, []byte(`{"`)) || bytes.HasPrefix(head, []byte("{\n")) || bytes.HasPrefix(head, []byte("[{")) {
		return gp.Errorf(gp.Malformed, "not_csv", "this is JSON, and not a table; send it as the body, with curl -H 'Content-Type: application/json' -d @FILE.json")
	}
	if o.header != headerAbsent && lostNewlines(text) {
		return errLostNewlines()
	}
	return nil
}

func sampleFile(text []byte, p preamble, o Options) sample {
	if delimiter := cmp.Or(o.delimiter, p.delimiter); delimiter != 0 {
		return takeSample(text, p.lines, delimiter)
	}
	return detectDelimiter(text, p.lines, o.decimal)
}

// table returns the rows that start where the layout says.
func (l layout) table(text []byte, p preamble, o Options) (Table, error) {
	start := l.rows[l.first].start
	file := &fileSource{delimiter: l.delimiter, linesBefore: p.lines + bytes.Count(text[:start], []byte{'\n'}), width: l.width}
	size, footer := l.cutFooter(text[start:])
	file.text = text[start : start+size]
	t := Table{source: file, style: l.numberStyle(o.decimal), notes: l.skipped(footer)}
	if l.header != nil {
		file.header = l.header.cells
		file.width = max(l.width, len(l.header.cells))
	}
	for j := range file.width {
		if name := l.heading(j); name != "" || l.holdsValues(j, file) {
			file.kept, t.names = append(file.kept, j), append(t.names, name)
		}
	}
	if l.header == nil {
		t.names = nil
	}
	if t.width = len(file.kept); t.width == 0 {
		return Table{}, gp.Errorf(gp.Invalid, "no_rows", "the table holds no values")
	}
	var err error
	t.rows, err = file.countRows(t.width)
	return t, err
}

func (l layout) heading(j int) string {
	if l.header == nil || j >= len(l.header.cells) {
		return ""
	}
	name := l.header.cells[j]
	if j == 0 && len(name) > 1 && !l.header.quoted {
		name = strings.TrimPrefix(name, "#")
	}
	return strings.Join(strings.Fields(unguard(name)), " ")
}

// holdsValues reports whether a column with no heading is part of the table. Under a header,
// a few cells are a note in the margin. With none, any cell in the file counts.
func (l layout) holdsValues(j int, file *fileSource) bool {
	filled := 0
	for _, row := range l.rows[l.first:] {
		if j < len(row.cells) && row.cells[j] != "" {
			filled++
		}
	}
	if l.header != nil {
		return 2*filled > len(l.rows)-l.first
	}
	return filled > 0 || file.filledColumns()[j]
}

// skipped tells of the lines that were read as titles, units or a footer.
func (l layout) skipped(footer []string) (notes []gp.Warning) {
	var above []string
	for _, row := range l.rows[:l.first] {
		if l.header == nil || row.line != l.header.line {
			above = append(above, strings.Join(row.filled(), " "))
		}
	}
	if above != nil {
		notes = append(notes, gp.Warnf("lines_skipped", "skipped %s above the rows: %s", plural(len(above), "line"), listNames(above)))
	}
	if slices.Reverse(footer); footer != nil {
		notes = append(notes, gp.Warnf("lines_skipped", "skipped %s below the rows: %s", plural(len(footer), "line"), listNames(footer)))
	}
	return notes
}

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

// countRows bounds the number of rows by that of lines, and counts them only if the bound passes a limit.
func (f *fileSource) countRows(width int) (int, error) {
	rows := min(bytes.Count(f.text, []byte{'\n'}), len(f.text)/width) + 1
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
