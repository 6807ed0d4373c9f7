package table

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
)

// Output is a column of results, with a value for each row.
type Output struct {
	Name   string
	Values []float64
}

// CheckOutputs refuses outputs that would share a name with one of the request's columns.
func (t *Table) CheckOutputs(inputs []gp.Input, outputs []Output) error {
	for _, name := range t.shapedFor(inputs).headings(inputs) {
		if slices.ContainsFunc(outputs, func(o Output) bool { return strings.EqualFold(o.Name, name) }) {
			return t.errorf("name_clash", "the request and the reply both have a column %s; rename it, or ask for JSON", gp.Quote(name))
		}
	}
	return nil
}

// headings names the columns as the request did, or else as the model does.
func (t *Table) headings(inputs []gp.Input) []string {
	if t.names != nil {
		return t.names
	}
	names := make([]string, t.width)
	for j := range names {
		if names[j] = positionalName(j); t.width == len(inputs) {
			names[j] = inputs[j].Name
		}
	}
	return names
}

// WriteCSV writes the columns of a table that Match has read, then the outputs.
// Cells keep their text, except that decimal commas become points, as in the outputs.
func (t *Table) WriteCSV(w io.Writer, inputs []gp.Input, outputs []Output) error {
	t = t.everyRow(inputs)
	out := newRowWriter(w, outputs)
	if err := out.writeHeader(t.headings(inputs)); err != nil {
		return err
	}
	err := t.scan(func(cells []string, _ int) error {
		for _, cell := range cells {
			if cell == nullCell || cell == nestedCell {
				cell = ""
			}
			if t.style.mark == ',' && strings.ContainsAny(cell, ".,") {
				if value, ok := parseNumber(cell, ','); ok {
					out.addNumber(value)
					continue
				}
			}
			out.addText(cell)
		}
		return out.endRow()
	})
	if err != nil {
		return err
	}
	return out.flush()
}

// WriteRows writes rows of a model's inputs as CSV, then the outputs.
func WriteRows(w io.Writer, inputs []gp.Input, x gp.Rows, outputs []Output) error {
	out, layouts := newRowWriter(w, outputs), timeLayouts(inputs, x)
	if err := out.writeHeader((&Table{width: len(inputs)}).headings(inputs)); err != nil {
		return err
	}
	for i := range x.Len() {
		for j, value := range x.Row(i) {
			switch inputs[j].Type {
			case gp.Time:
				out.addText(timeOf(value).Format(layouts[j]))
			case gp.Category:
				out.addText(inputs[j].Levels[int(value)])
			default:
				out.addNumber(value)
			}
		}
		if err := out.endRow(); err != nil {
			return err
		}
	}
	return out.flush()
}

// rowWriter writes CSV rows that end with their outputs.
type rowWriter struct {
	csv     *csv.Writer
	outputs []Output
	row     int
	cells   []string
	buffer  []byte
}

func newRowWriter(w io.Writer, outputs []Output) *rowWriter {
	return &rowWriter{csv: csv.NewWriter(w), outputs: outputs}
}

func (w *rowWriter) writeHeader(names []string) error {
	header := make([]string, 0, len(names)+len(w.outputs))
	for _, name := range names {
		header = append(header, guard(name))
	}
	for _, output := range w.outputs {
		header = append(header, guard(output.Name))
	}
	return w.csv.Write(header)
}

func (w *rowWriter) addText(cell string) { w.cells = append(w.cells, guard(cell)) }

func (w *rowWriter) addNumber(value float64) {
	w.buffer = appendNumber(w.buffer[:0], value)
	w.cells = append(w.cells, string(w.buffer))
}

func (w *rowWriter) endRow() error {
	for _, output := range w.outputs {
		w.addNumber(output.Values[w.row])
	}
	err := w.csv.Write(w.cells)
	w.row, w.cells = w.row+1, w.cells[:0]
	return err
}

func (w *rowWriter) flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

func appendNumber(text []byte, value float64) []byte { return jsontext.AppendFloat(text, value, 64) }

// guard puts an apostrophe before text that a spreadsheet would run as a formula.
func guard(cell string) string {
	if startsFormula(cell) {
		if _, ok := plainNumber(cell); !ok {
			return "'" + cell
		}
	}
	return cell
}

// unguard undoes guard, so that a reply can be sent back.
func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && startsFormula(rest) {
		return rest
	}
	return cell
}

func startsFormula(cell string) bool {
	cell = strings.TrimLeft(cell, " ")
	return cell != "" && strings.IndexByte("=+-@\t\r\n", cell[0]) >= 0
}
