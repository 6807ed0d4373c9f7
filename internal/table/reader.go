package table

import (
	"fmt"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// reader turns some of a table's columns into numbers, once.
type reader struct {
	*Table
	options      Options
	format       dateFormat
	missingCodes []float64
	addLevels    bool
	keys         []string // the nameKey of each column, once one is needed

	inputs        []*column
	target, noise *column // nil unless the table holds them

	count    int // of rows read
	x        gp.Rows
	warnings []gp.Warning
}

const maxMissingSpellings = 32

func (t *Table) newReader(o Options) (*reader, error) {
	if !t.Given() {
		return nil, errNoTable()
	}
	if len(o.Missing) > maxMissingSpellings {
		return nil, badOption("missing", strings.Join(o.Missing, ","), fmt.Sprintf("a list of at most %d values", maxMissingSpellings))
	}
	format, err := parseDateFormat(o.DateFormat)
	r := &reader{Table: t, options: o, format: format, warnings: slices.Clone(t.notes)}
	for _, spelling := range o.Missing {
		if code, ok := plainNumber(spelling); ok {
			r.missingCodes = append(r.missingCodes, code)
		}
	}
	return r, err
}

func errNoTable() error {
	return gp.Errorf(gp.Invalid, "no_rows", "x is missing; give a list of numbers, rows or records, or send a CSV table").At("/x")
}

func (r *reader) warnf(code, format string, args ...any) {
	r.warnings = append(r.warnings, gp.Warnf(code, format, args...))
}

// columns returns the inputs, then the target and the noise.
func (r *reader) columns() []*column {
	columns := slices.Clone(r.inputs)
	for _, c := range []*column{r.target, r.noise} {
		if c != nil {
			columns = append(columns, c)
		}
	}
	return columns
}

// read fills the chosen columns. The inputs share the matrix r.x.
func (r *reader) read() error {
	if len(r.inputs) > gp.MaxInputs {
		return gp.Errorf(gp.TooLarge, "too_many_inputs", "%s has %d inputs, and the limit is %d; choose some with the option inputs",
			r.subject(), len(r.inputs), gp.MaxInputs).At(r.field)
	}
	if err := checkSize(r.field, r.rows, len(r.inputs)); err != nil {
		return err
	}
	columns := r.columns()
	for _, c := range columns {
		if r.complete != nil && r.complete[c.index] < r.rows {
			return r.rowErrorf(r.complete[c.index], "lacks %s, which other records have", gp.Quote(r.name(c.index)))
		}
	}
	r.x = gp.NewRows(r.rows, len(r.inputs))
	for j, c := range columns {
		if c.isLabel {
			c.values, c.stride = make([]float64, r.rows), 1
		} else {
			c.values, c.stride = r.x.Values[j:], r.x.Width
		}
	}
	if err := r.load(columns); err != nil {
		return err
	}
	if r.count == 0 {
		return r.errorf("no_rows", "the table has no rows")
	}
	r.x = r.x.Slice(0, r.count)
	for _, c := range columns {
		if err := r.convert(c); err != nil {
			return err
		}
		c.text = nil
	}
	return r.checkNoise()
}

// convert settles a column's type, and turns its text into values.
func (r *reader) convert(c *column) (err error) {
	if c.text != nil {
		c.text.closeBlock()
	}
	if c.Type == "" {
		if c.Type, err = r.inferType(c); err != nil {
			return err
		}
	}
	switch {
	case c.text == nil:
		return nil
	case c.Type == gp.Time:
		return r.readTimes(c)
	case c.Type == gp.Category:
		return r.readLevels(c)
	}
	return r.readNumbers(c)
}

func (r *reader) checkNoise() error {
	if r.noise == nil {
		return nil
	}
	if row := slices.IndexFunc(r.noise.values, isNegative); row >= 0 {
		return r.cellErrorf(row, r.noise.index, "invalid_noise", "%g is negative, which a variance cannot be", r.noise.at(row))
	}
	return nil
}

// requireValues refuses a missing value, where rows may not be left out.
func (r *reader) requireValues() error {
	columns := r.columns()
	for row := range r.count {
		for _, c := range columns {
			if c.isMissing(row) {
				return r.cellErrorf(row, c.index, "missing_value", "the value is missing; give one, or leave the row out")
			}
		}
	}
	return nil
}

// badCell returns the error for a cell that is not what its column needs.
func (r *reader) badCell(c *column, row int, code, wanted, fix string) error {
	cell := c.text.at(row)
	shown := gp.Quote(cell)
	switch {
	case cell == nullCell:
		shown, fix = "null", "give one, or leave the row out"
	case cell == nestedCell:
		shown, fix = "a list or object", "x is a list of values, of rows or of records, with one record for each row"
	case r.oneLine:
		fix += "; if curl -d @FILE has joined the lines, use --data-binary @FILE"
	case row == 0 && r.isFile() && r.names == nil:
		fix += "; if this line names the columns, give header=true"
	}
	return r.cellErrorf(row, c.index, code, "%s is not %s; %s", shown, wanted, fix)
}
