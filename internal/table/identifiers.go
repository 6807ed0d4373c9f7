package table

import (
	"math"
	"regexp"
	"slices"

	"gpserver/internal/model/gp"
)

// rowLabel matches the headings that programs give to a column of row numbers.
var rowLabel = regexp.MustCompile(`(?i)^(|#|unnamed: \d+|\.\.\.\d+|index|idx|row|row[ _.]?(names?|num(ber)?)|s?no\.?|nr\.?)$`)

func namesIdentifier(name string) bool { return hasWord(name, "id", "uuid", "guid") }

// isIdentifier reports whether a column of text tells rows apart instead of grouping them. A model could
// learn nothing from it, and could predict for no new row.
func isIdentifier(name string, levels, rows int) bool {
	return rows >= 10 && 10*levels >= 9*rows || rows > 2 && levels == rows && (namesIdentifier(name) || rowLabel.MatchString(name))
}

// dropIdentifier leaves a column of identifiers out, or refuses it where that would surprise.
func (r *reader) dropIdentifier(c *column) error {
	const cause = "has another text in nearly every row, as identifiers do"
	const fix = "if it holds dates, give date_format; if it holds categories, give types=%s:category"
	others := slices.ContainsFunc(r.inputs, func(other *column) bool { return other != c && !other.unused })
	if c.chosen || !others || r.names == nil && !r.isFile() {
		return r.columnErrorf(c.index, "identifier_column", cause+", such as %s; leave it out, or "+fix, gp.Quote(c.text.at(0)), asOption(c.Name))
	}
	c.unused = true
	r.warnf("identifier_column", "column %s is left out: it "+cause+", such as %s; "+fix, gp.Quote(c.Name), gp.Quote(c.text.at(0)), asOption(c.Name))
	return nil
}

// dropIdleInputs leaves out the inputs that nobody asked for and that are empty or number the rows.
func (r *reader) dropIdleInputs() {
	left := 0
	for _, c := range r.inputs {
		if !c.unused && !c.chosen && r.names != nil && r.countMissing(c) == r.count {
			c.unused = true
			r.warnf("empty_column", "column %s is left out: it holds no values", gp.Quote(c.Name))
		}
		if !c.unused {
			left++
		}
	}
	for _, c := range r.inputs {
		if left > 1 && !c.unused && !c.chosen && r.numbersRows(c) {
			c.unused = true
			left--
			r.warnf("identifier_column", "column %s is left out: it only numbers the rows; to keep it, name it in inputs", gp.Quote(c.Name))
		}
	}
}

// numbersRows reports whether a column is headed as an index or identifier, and has another integer in each row.
func (r *reader) numbersRows(c *column) bool {
	if r.names == nil || c.Type != gp.Number {
		return false
	}
	if heading := r.names[c.index]; heading == "" && c.index > 0 || !rowLabel.MatchString(heading) && !namesIdentifier(heading) {
		return false
	}
	values := make([]float64, r.count)
	for row := range values {
		if values[row] = c.at(row); values[row] != math.Trunc(values[row]) {
			return false
		}
	}
	slices.Sort(values)
	// The index of tables that were stacked starts again from 0 in each.
	return len(slices.Compact(values)) == r.count || r.names[c.index] == "" && values[0] == 0
}

func (r *reader) countMissing(c *column) (count int) {
	for row := range r.count {
		if c.isMissing(row) {
			count++
		}
	}
	return count
}
