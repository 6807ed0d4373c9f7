package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// column is one of a table's columns on its way to becoming numbers.
type column struct {
	gp.Input         // Type is empty until it is inferred
	index       int  // in the table
	declared    bool // the types option gave its type
	inferred    bool // its cells gave its type
	chosen      bool // an option or a model asked for it, so it may not be left out
	isLabel     bool // it holds the target or the noise
	unused      bool // it was left out
	knownLevels int  // how many of its levels are a model's

	values []float64 // every stride-th value is this column's; NaN where one is missing
	stride int
	text   *cellText // the cells, unless all are plain numbers
}

func (c *column) at(row int) float64         { return c.values[row*c.stride] }
func (c *column) set(row int, value float64) { c.values[row*c.stride] = value }
func (c *column) isMissing(row int) bool     { return math.IsNaN(c.at(row)) }

// load fills the columns that hold plain numbers, and gathers the text of the others.
// It takes a second pass only if a column starts with plain numbers and goes on otherwise.
func (r *reader) load(columns []*column) error {
	if r.grid != nil && !slices.ContainsFunc(columns, (*column).needsText) && len(r.options.Missing) == 0 {
		r.count = r.rows
		for row := range r.rows {
			for _, c := range columns {
				c.set(row, r.grid[row*r.width+c.index])
			}
		}
		return nil
	}
	var late []*column
	active := slices.Clone(columns)
	err := r.scanAhead(func(cells []string) {
		for i, c := range active {
			if c != nil && !r.take(c, cells[c.index]) {
				late, active[i] = append(late, c), nil
			}
		}
		r.count++
	})
	if err != nil || late == nil {
		return err
	}
	for _, c := range late {
		c.text = &cellText{ends: make([]uint32, 0, r.count)}
	}
	return r.scan(func(cells []string, _ int) error {
		for _, c := range late {
			c.text.add(cells[c.index])
		}
		return nil
	})
}

func (c *column) needsText() bool { return c.Type == gp.Time || c.Type == gp.Category }

// take stores the next cell of a column, or reports that the column's earlier cells are needed as text.
func (r *reader) take(c *column, cell string) bool {
	if c.text == nil {
		if value, ok := r.plainValue(cell); ok && !c.needsText() {
			c.set(r.count, value)
			return true
		}
		if r.count > 0 {
			return false
		}
		c.text = &cellText{ends: make([]uint32, 0, r.rows)}
	}
	c.text.add(cell)
	return true
}

// plainValue reads a cell that means the same whatever else its column holds.
func (r *reader) plainValue(cell string) (float64, bool) {
	if cell == "" || (r.options.Missing != nil || !isDigit(cell[len(cell)-1])) && r.isMissing(cell) {
		return math.NaN(), true
	}
	if r.style.doubtPoints && strings.Contains(cell, ".") {
		return 0, false
	}
	return plainNumber(cell)
}

// isMissing reports whether a cell says that a number or time is not known.
func (r *reader) isMissing(cell string) bool {
	return spellsMissing(cell) || slices.Contains(r.options.Missing, cell) || r.isMissingCode(cell)
}

// isMissingCode matches the missing option by value, so that -999 also covers -999.0.
func (r *reader) isMissingCode(cell string) bool {
	if r.missingCodes == nil {
		return false
	}
	value, ok := parseNumber(cell, cmp.Or(r.style.mark, '.'))
	return ok && slices.Contains(r.missingCodes, value)
}

var missingSpellings = []string{"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "nil", `\n`, "-", "--", "–", "—", "?", "."}

func spellsMissing(cell string) bool {
	if len(cell) > 4 || cell != "" && isDigit(cell[len(cell)-1]) {
		return false
	}
	return slices.ContainsFunc(missingSpellings, func(spelling string) bool { return strings.EqualFold(cell, spelling) })
}
