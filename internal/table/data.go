package table

import (
	"math"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

func (r *reader) schema() []gp.Input {
	inputs := make([]gp.Input, len(r.inputs))
	for j, c := range r.inputs {
		inputs[j] = c.Input
		inputs[j].Name = strings.Clone(c.Name) // or a model would keep the whole body alive
	}
	return inputs
}

// removeUnused closes the gaps that unused inputs leave in r.x.
func (r *reader) removeUnused() {
	r.inputs = slices.DeleteFunc(r.inputs, func(c *column) bool { return c.unused })
	if len(r.inputs) == r.x.Width {
		return
	}
	values := r.x.Values[:0]
	for row := range r.count {
		for _, c := range r.inputs {
			values = append(values, c.at(row))
		}
	}
	r.x = gp.Rows{Width: len(r.inputs), Values: values}
	for j, c := range r.inputs {
		c.values, c.stride = values[j:], r.x.Width
	}
}

// data joins the inputs and the labels, without the rows that lack a value.
func (r *reader) data(l Labels) (gp.Data, error) {
	y, err := r.labelValues(r.target, l.Y, "y")
	if err != nil {
		return gp.Data{}, err
	}
	noise, err := r.labelValues(r.noise, l.Noise, "noise_variance")
	if err != nil {
		return gp.Data{}, err
	}
	var gapped []string
	for _, c := range r.columns() {
		if r.countMissing(c) > 0 {
			gapped = append(gapped, c.Name)
		}
	}
	data := gp.Data{Inputs: r.schema(), X: r.x, Y: y, Noise: noise}
	if gapped == nil {
		return data, nil
	}
	if data = keepComplete(data); data.Len() == 0 {
		return gp.Data{}, r.errorf("no_rows", "every row lacks a value in %s; the options target and inputs choose the columns", listNames(gapped))
	}
	for j, c := range r.inputs {
		if c.Type == gp.Category {
			dropLostLevels(&data.Inputs[j], c.knownLevels, data.X, j)
		}
	}
	r.warnf("rows_left_out", "left out %d of %s, for a missing value in %s", r.count-data.Len(), plural(r.count, "row"), listNames(gapped))
	return data, nil
}

// labelValues returns the values of a column, or those that the request lists in the given field.
func (r *reader) labelValues(c *column, listed []float64, field string) ([]float64, error) {
	switch {
	case c != nil && listed != nil:
		return nil, gp.Errorf(gp.Invalid, "invalid_option", "both %s and the column %s are given; keep one", field, gp.Quote(c.Name)).At("/" + field)
	case c != nil:
		return c.values[:r.count], nil
	case listed != nil && len(listed) != r.count:
		return nil, gp.Errorf(gp.Invalid, "length_mismatch", "%s has %s, but %s has %s",
			field, plural(len(listed), "value"), r.subject(), plural(r.count, "row")).At("/" + field)
	}
	return listed, nil
}

// keepComplete returns the rows that hold no NaN. It overwrites d.X.
func keepComplete(d gp.Data) gp.Data {
	kept := gp.Data{Inputs: d.Inputs, X: d.X.Slice(0, d.Len()), Y: make([]float64, 0, d.Len())}
	kept.X.Values = kept.X.Values[:0]
	for i, y := range d.Y {
		if math.IsNaN(y) || slices.ContainsFunc(d.X.Row(i), math.IsNaN) || d.Noise != nil && math.IsNaN(d.Noise[i]) {
			continue
		}
		kept.X.Values, kept.Y = append(kept.X.Values, d.X.Row(i)...), append(kept.Y, y)
		if d.Noise != nil {
			kept.Noise = append(kept.Noise, d.Noise[i])
		}
	}
	return kept
}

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
