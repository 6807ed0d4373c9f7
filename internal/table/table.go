// Package table reads users' rows, sent as JSON, CSV or a query, into typed columns, and writes them back.
//
// Reading has two steps. The first finds the shape of a Table: its column names and where its rows are.
// The second knows what the rows are for, and parses only the columns that it needs: Training infers
// their types, and Match, Observations and HeldOut take them from a model. Every error is a *gp.Error.
package table

import (
	"errors"
	"fmt"
	"strconv"

	"gpserver/internal/model/gp"
)

const (
	maxColumns  = 1 << 14 // used or not; a spreadsheet holds no more
	maxRowBytes = 1 << 20
)

// Table holds rows as they were sent. Its zero value stands for a field that was left out.
type Table struct {
	field string   // the JSON pointer of the rows; empty for a file
	names []string // nil where columns are known by position; a column with no heading has ""
	width int
	rows  int  // for a file, an upper bound
	flat  bool // one list of values, which is a column or a row

	grid     []float64 // the values, if JSON gave numbers alone
	source   source    // otherwise, the cells as text
	complete []int     // for each name in a list of records, how many records from the first on have it

	withFooter source // the rows and a footer that could be rows too, if there is one
	footerRows int

	oneLine bool // a file with no line end, which is one row or has lost them
	style   numberStyle
	notes   []gp.Warning // what was skipped on the way to the rows
}

// source yields a table's cells as text, as often as it is asked.
type source interface {
	// scan calls visit with each row and its line in the file, if it has one. It reuses cells.
	scan(visit func(cells []string, line int) error) error
}

// errStop ends a scan that has found what it looked for.
var errStop = errors.New("stop scanning")

// Given reports whether the request held this table.
func (t *Table) Given() bool { return t.width > 0 }

func (t *Table) isFile() bool { return t.field == "" }

// subject names the table in a message.
func (t *Table) subject() string {
	if t.isFile() {
		return "the table"
	}
	return t.field[1:]
}

// name returns the heading of column j, or x1, x2, … if it has none.
func (t *Table) name(j int) string {
	if t.names != nil && t.names[j] != "" {
		return t.names[j]
	}
	return positionalName(j)
}

func positionalName(j int) string { return "x" + strconv.Itoa(j+1) }

func (t *Table) scan(visit func(cells []string, line int) error) error {
	from := t.source
	if from == nil {
		from = gridSource{Width: t.width, Values: t.grid}
	}
	if t.flat {
		from = flatSource{from, t.width}
	}
	if err := from.scan(visit); !errors.Is(err, errStop) {
		return err
	}
	return nil
}

// errorf returns an error about the table as a whole.
func (t *Table) errorf(code, format string, args ...any) *gp.Error {
	return gp.Errorf(gp.Invalid, code, format, args...).At(t.field)
}

// columnErrorf returns an error about column j, whose name starts the message.
func (t *Table) columnErrorf(j int, code, format string, args ...any) *gp.Error {
	err := t.errorf(code, "column %s %s", gp.Quote(t.name(j)), fmt.Sprintf(format, args...))
	if t.isFile() {
		err.Column = t.name(j)
	}
	return err
}

// cellErrorf returns an error about one cell, whose place starts the message.
func (t *Table) cellErrorf(row, j int, code, format string, args ...any) *gp.Error {
	err := gp.Errorf(gp.Invalid, code, format, args...)
	if !t.isFile() {
		err.Field = t.pointer(row, j)
		err.Detail = err.Field + ": " + err.Detail
		return err
	}
	err.Line, err.Column = t.line(row), t.name(j)
	err.Detail = fmt.Sprintf("line %d, column %s: %s", err.Line, gp.Quote(err.Column), err.Detail)
	return err
}

// line finds a row's line by reading the file again, which spares a number for every row.
func (t *Table) line(row int) (found int) {
	_ = t.scan(func(_ []string, line int) error { // the rows up to this one have been read once without fault
		found = line
		if row--; row < 0 {
			return errStop
		}
		return nil
	})
	return found
}

func checkSize(field string, rows, width int) error {
	switch {
	case rows > gp.MaxRows:
		return gp.Errorf(gp.TooLarge, "too_many_rows", "there are more than %d rows; send fewer", gp.MaxRows).At(field)
	case width > maxColumns:
		return gp.Errorf(gp.TooLarge, "too_many_columns", "there are more than %d columns; send fewer", maxColumns).At(field)
	case rows*width > gp.MaxCells:
		return gp.Errorf(gp.TooLarge, "too_many_cells", "there are more than %d cells; send fewer rows or columns", gp.MaxCells).At(field)
	}
	return nil
}
