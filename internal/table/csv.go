package table

import (
	"bytes"
	"cmp"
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
	if startsJSON(text) {
		return Table{}, gp.Errorf(gp.Malformed, "not_csv", "this is JSON, and not a table; send it as the body, with curl -H 'Content-Type: application/json' -d @FILE.json")
	}
	oneLine := o.header != headerAbsent && bytes.IndexByte(body, '\n') < 0 && bytes.IndexByte(text, '\n') < 0 && bytes.ContainsAny(text, "0123456789")
	t, err := fromText(text, o)
	if t.oneLine = oneLine; err != nil && oneLine {
		return Table{}, errLostNewlines()
	}
	return t, err
}

func fromText(text []byte, o Options) (Table, error) {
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
	below := l.findFooter(text[start:])
	file.text = text[start : start+below.start]
	t := Table{source: file, style: l.numberStyle(o.decimal), notes: l.skipped(below.lines)}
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
	if below.sureStart > below.start {
		longer := *file
		longer.text = text[start : start+below.sureStart]
		t.withFooter, t.footerRows = &longer, len(below.lines)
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
			above = append(above, row.shown())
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
