package table

import (
	"math"
	"slices"

	"gpserver/internal/model/gp"
)

// checkGaps refuses an input whose missing values would cost over a fifth of the rows that have a target.
func (r *reader) checkGaps() error {
	lost, labelled := make([]int, len(r.inputs)), 0
	for row := range r.count {
		if r.target != nil && r.target.isMissing(row) {
			continue
		}
		labelled++
		for j, value := range r.x.Row(row) {
			if math.IsNaN(value) {
				lost[j]++
			}
		}
	}
	if most := slices.Max(lost); 5*most > labelled {
		return r.columnErrorf(r.inputs[slices.Index(lost, most)].index, "too_many_missing",
			"has no value in %d of %s, which would all be left out; fill it in, or choose other columns with the option inputs", most, plural(labelled, "row"))
	}
	return nil
}

// missingCodes are numbers that instruments and older files write for a missing value.
var missingCodes = []float64{-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999}

// checkMissingCodes refuses a file with such a code further below a column's other values than they are spread.
// Read as a measurement, it would ruin the fit.
func (r *reader) checkMissingCodes() error {
	const enoughRows = 10
	if !r.isFile() || r.count < enoughRows {
		return nil
	}
	for _, c := range r.columns() {
		if c.Type != gp.Number || c.declared {
			continue
		}
		at, low, high := -1, math.Inf(1), math.Inf(-1)
		for row := range r.count {
			switch value := c.at(row); {
			case value <= missingCodes[0] && slices.Contains(missingCodes, value):
				if at < 0 {
					at = row
				}
			case !math.IsNaN(value):
				low, high = min(low, value), max(high, value)
			}
		}
		if at >= 0 && low < high && (low >= 0 || low-c.at(at) > high-low) {
			return r.cellErrorf(at, c.index, "missing_code", "%[1]g looks like a code for a missing value, as the others run from %g to %g; "+
				"give missing=%[1]g if it is, or types=%[4]s:number if it is a measurement", c.at(at), low, high, asOption(c.Name))
		}
	}
	return nil
}

// dropUnlabelledTotal finds a totals row whose label is blank or in any language: it is the last,
// has a level of its own, and its target is the sum of the others. In a short table that could be chance.
func (r *reader) dropUnlabelledTotal() {
	last := r.count - 1
	if !r.isFile() || r.target == nil || last < 3 {
		return
	}
	var sum float64
	for _, y := range r.target.values[:last] {
		if !math.IsNaN(y) {
			sum += y
		}
	}
	if isSum := math.Abs(r.target.at(last)-sum) < 1e-6*math.Abs(sum); !isSum {
		return
	}
	for j, c := range r.inputs {
		if c.Type != gp.Category || slices.Index(r.x.Column(j), c.at(last)) < last {
			continue
		}
		if level := int(c.at(last)); c.Levels[level] == "" || last >= 10 {
			r.warnf("lines_skipped", "skipped line %d, which holds the total of the rows above it", r.line(last))
			r.count, r.x = last, r.x.Slice(0, last)
			r.dropLostLevels(r.x)
			return
		}
	}
}
