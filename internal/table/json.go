package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
)

// UnmarshalJSONFrom reads a list of values, of rows or of records. A lone value or record is a list of one.
func (t *Table) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if err != nil || raw.Kind() == 'n' {
		return err
	}
	return t.readJSON(raw, string(dec.StackPointer()))
}

func (t *Table) readJSON(raw []byte, field string) error {
	if field == "" {
		field = "/x"
	}
	if raw[0] != '[' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	*t = Table{field: field, style: numberStyle{mark: '.'}}
	s := tokens[[]byte]{text: raw, at: 1}
	switch s.peek() {
	case ']':
		return t.errorf("no_rows", "%s is empty; give at least one row", t.subject())
	case '{':
		return t.readRecords(string(raw))
	case '[':
		s.enter()
		for ; s.more(); t.width++ {
			s.value()
		}
		if t.width == 0 {
			return t.rowErrorf(0, "is empty; a row holds a value for each input")
		}
	default:
		t.flat, t.width = true, 1
	}
	if t.readGrid(raw) {
		return nil
	}
	return t.readRows(string(raw))
}

// readGrid reads a list that holds numbers alone, and reports whether this is one, within the limits and of even width.
// Any other list takes the slower way, which also finds the words for a fault.
func (t *Table) readGrid(raw []byte) bool {
	count := bytes.Count(raw, []byte{','}) + 1
	if bytes.IndexByte(raw, '"') >= 0 || checkSize(t.field, count/t.width, t.width) != nil {
		return false
	}
	s := tokens[[]byte]{text: raw, at: 1}
	grid, ok := make([]float64, 0, count), true
	if t.flat {
		grid, ok = appendNumbers(grid, &s)
	}
	for ok && !t.flat && s.more() {
		if s.peek() != '[' {
			return false
		}
		s.enter()
		before := len(grid)
		grid, ok = appendNumbers(grid, &s)
		ok = ok && len(grid)-before == t.width
	}
	if ok {
		t.grid, t.rows = grid, len(grid)/t.width
	}
	return ok
}

// appendNumbers reads to the end of a list, or to the first value that is no number.
func appendNumbers(numbers []float64, s *tokens[[]byte]) ([]float64, bool) {
	for s.more() {
		number, ok := floatOf(s.value())
		if !ok {
			return numbers, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

// readRows checks the shape of a list of values or rows.
func (t *Table) readRows(text string) error {
	for s := (tokens[string]{text: text, at: 1}); s.more(); t.rows++ {
		if err := checkSize(t.field, t.rows+1, t.width); err != nil {
			return err
		}
		if first := s.peek(); first == '{' || (first == '[') == t.flat {
			return t.rowErrorf(t.rows, "is not of the same kind as the first entry; give only values, only rows or only records")
		}
		if t.flat {
			s.value()
			continue
		}
		width := 0
		for s.enter(); s.more(); width++ {
			s.value()
		}
		if width != t.width {
			return t.rowErrorf(t.rows, "has %s, but the first row has %d", plural(width, "value"), t.width)
		}
	}
	t.source = rowSource{text, t.width}
	return nil
}

func (t *Table) rowErrorf(row int, format string, args ...any) error {
	field := t.field + "/" + strconv.Itoa(row)
	err := gp.Errorf(gp.Invalid, "ragged_row", format, args...).At(field)
	err.Detail = field + " " + err.Detail
	return err
}

// pointer returns the JSON pointer of a cell.
func (t *Table) pointer(row, j int) string {
	if t.flat {
		return t.field + "/" + strconv.Itoa(row*t.width+j)
	}
	token := strconv.Itoa(j)
	if t.names != nil {
		token = t.names[j]
	}
	pointer := jsontext.Pointer(t.field).AppendToken(strconv.Itoa(row))
	if len(token) > 200 { // too long to repeat in a reply, so the record stands for its member
		return string(pointer)
	}
	return string(pointer.AppendToken(token))
}

// FromQuery reads rows such as "1.5,2", as the x parameters of a URL give them.
func FromQuery(rows []string) (Table, error) {
	if len(rows) == 0 {
		return Table{}, nil
	}
	t := Table{field: "/x", rows: len(rows), style: numberStyle{mark: '.'}}
	cells := make(querySource, len(rows))
	for i, row := range rows {
		cells[i] = splitRow(row)
		if t.width = len(cells[0]); len(cells[i]) != t.width {
			return Table{}, t.rowErrorf(i, "has %s, but the first row has %d", plural(len(cells[i]), "value"), t.width)
		}
		for j, cell := range cells[i] {
			cells[i][j] = strings.ToValidUTF8(cell, "\uFFFD")
		}
	}
	t.source = cells
	return t, checkSize(t.field, t.rows, t.width)
}
