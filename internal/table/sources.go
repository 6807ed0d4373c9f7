package table

import "gpserver/internal/model/gp"

// rowSource is a JSON list of values, or of rows that are all of one width.
type rowSource struct {
	text  string
	width int
}

func (r rowSource) scan(visit func([]string, int) error) error {
	cells := make([]string, r.width)
	for s := (tokens[string]{text: r.text, at: 1}); s.more(); {
		if s.peek() == '[' {
			s.enter()
			for j := 0; s.more(); j++ {
				cells[j] = cellOf(s.value())
			}
		} else {
			cells[0] = cellOf(s.value())
		}
		if err := visit(cells, 0); err != nil {
			return err
		}
	}
	return nil
}

// gridSource spells numbers out again, for the rare column of them that is a category.
type gridSource gp.Rows

func (g gridSource) scan(visit func([]string, int) error) error {
	rows, cells := gp.Rows(g), make([]string, g.Width)
	var buffer []byte
	for i := range rows.Len() {
		for j, value := range rows.Row(i) {
			buffer = appendNumber(buffer[:0], value)
			cells[j] = string(buffer)
		}
		if err := visit(cells, 0); err != nil {
			return err
		}
	}
	return nil
}

// flatSource deals a flat list out in rows of the given width.
type flatSource struct {
	values source
	width  int
}

func (f flatSource) scan(visit func([]string, int) error) error {
	row := make([]string, 0, f.width)
	return f.values.scan(func(cells []string, _ int) error {
		if row = append(row, cells...); len(row) < f.width {
			return nil
		}
		row = row[:0]
		return visit(row[:f.width], 0)
	})
}

// querySource holds the rows of a URL's query.
type querySource [][]string

func (q querySource) scan(visit func([]string, int) error) error {
	for _, cells := range q {
		if err := visit(cells, 0); err != nil {
			return err
		}
	}
	return nil
}
