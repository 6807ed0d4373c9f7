package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"gpserver/internal/model/gp"
)

// Axis describes the values of one input. Starts and bounds are multiples of these, so units change nothing.
type Axis struct {
	Constant bool
	Category bool
	Regular  bool // most gaps are the same, as in a series or a grid
	Distinct int
	Low      float64
	Range    float64
	Spread   float64 // the standard deviation
	Spacing  float64 // the median gap between neighbouring distinct values
	Finest   float64 // the smallest such gap
}

// Axes describes each input of data.
func Axes(data gp.Data) []Axis {
	axes := make([]Axis, len(data.Inputs))
	for i, input := range data.Inputs {
		column := data.X.Column(i)
		slices.Sort(column)
		axes[i] = Axis{Constant: IsConstant(column), Category: input.Type == gp.Category, Distinct: 1, Low: column[0], Range: 1, Spread: 1, Spacing: 1, Finest: 1}
		switch {
		case axes[i].Category:
			axes[i].Distinct = len(slices.Compact(column))
		case !axes[i].Constant:
			axes[i].measure(column)
		}
	}
	return axes
}

func (a *Axis) measure(sorted []float64) {
	floats.AddConst(-a.Low, sorted)
	a.Range, a.Spread = sorted[len(sorted)-1], stat.PopStdDev(sorted, nil)
	gaps, rounding := sorted[:0], roundingError*(math.Abs(a.Low)+a.Range)/4
	for i, value := range sorted[1:] {
		if gap := value - sorted[i]; gap > rounding {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		gaps = append(gaps, a.Range)
	}
	slices.Sort(gaps)
	a.Distinct, a.Spacing, a.Finest = len(gaps)+1, gaps[(len(gaps)-1)/2], gaps[0]
	a.Regular = a.Distinct >= 24 && gaps[len(gaps)*3/4] < 1.11*a.Finest
}

// roundingError is the relative difference under which two values count as the same.
const roundingError = 4e-15

// IsConstant reports whether values differ by no more than rounding.
func IsConstant(values []float64) bool {
	low, high := floats.Min(values), floats.Max(values)
	return high-low <= roundingError*max(math.Abs(low), math.Abs(high))
}

// targetLevel returns the variance of y about the prior mean, and whether y varies about it at all.
// If it does not, one row is taken to be uncertain by its own size, and several by a millionth of that.
func targetLevel(y []float64, mean *float64) (level float64, varies bool) {
	centre, level := stat.PopMeanVariance(y, nil)
	if IsConstant(y) {
		centre, level = y[0], 0
	}
	if mean != nil && !IsConstant([]float64{centre, *mean}) {
		level += (centre - *mean) * (centre - *mean)
	}
	if level > 0 {
		return level, true
	}
	if level = centre * centre; level < 1e-120 {
		level = 1
	}
	if len(y) > 1 {
		level *= 1e-12
	}
	return level, false
}
