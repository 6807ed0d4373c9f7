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
	if r.target != nil && r.countMissing(r.target) == r.count {
		return gp.Data{}, r.columnErrorf(r.target.index, "no_rows", "is the target, but has no values; the option target chooses another")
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
	r.dropLostLevels(data.X)
	data.Inputs = r.schema()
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
