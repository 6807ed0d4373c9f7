package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

// transformed returns the data on the scale that the GP models.
func transformed(data gp.Data, transform string) gp.Data {
	if transform == logTransform {
		data.Y = each(len(data.Y), func(i int) float64 { return math.Log(data.Y[i]) })
	}
	return data
}

// jacobian returns what turns a negative log density of transformed values into one of y.
func jacobian(values []float64, transform string) float64 {
	if transform == logTransform {
		return floats.Sum(values)
	}
	return 0
}

func each(n int, value func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

// belief turns the moments of the latent function g at some rows into outputs in y's units.
// Under the log transform y = exp(g + ε), and f, y's expected value given g, is exp(g + noise/2).
type belief struct {
	gp.Moments
	noise []float64 // one for each row
	log   bool
}

// variance returns that of g, plus the noise for y.
func (b belief) variance(i int, ofY bool) float64 {
	if ofY {
		return b.Variance[i] + b.noise[i]
	}
	return b.Variance[i]
}

// fromLatent maps a value of g, plus noise if it is of y, to a value of f or y.
func (b belief) fromLatent(i int, value float64, ofY bool) float64 {
	switch {
	case !b.log:
		return value
	case ofY:
		return math.Exp(value)
	default:
		return math.Exp(value + b.noise[i]/2)
	}
}

func (b belief) mean(i int) float64 {
	if b.log {
		return math.Exp(b.Mean[i] + b.variance(i, true)/2)
	}
	return b.Mean[i]
}

func (b belief) means() []float64 { return each(len(b.Mean), b.mean) }

func (b belief) medians() []float64 {
	return each(len(b.Mean), func(i int) float64 { return b.fromLatent(i, b.Mean[i], true) })
}

func (b belief) variances(ofY bool) []float64 {
	return each(len(b.Mean), func(i int) float64 {
		if b.log {
			return b.mean(i) * b.mean(i) * math.Expm1(b.variance(i, ofY))
		}
		return b.variance(i, ofY)
	})
}

// intervals returns the central intervals of a level, which are symmetric on the latent scale.
func (b belief) intervals(level float64, ofY bool) gp.Rows {
	_, z := reach(level)
	intervals := gp.NewRows(len(b.Mean), 2)
	for i, centre := range b.Mean {
		half := z * math.Sqrt(b.variance(i, ofY))
		intervals.Row(i)[0], intervals.Row(i)[1] = b.fromLatent(i, centre-half, ofY), b.fromLatent(i, centre+half, ofY)
	}
	return intervals
}

func (b belief) covariance(ofY bool) gp.Rows {
	covariance, means := gp.NewRows(len(b.Mean), len(b.Mean)), b.means()
	for i := range means {
		row := covariance.Row(i)
		copy(row, b.Covariance.Row(i))
		row[i] = b.variance(i, ofY)
		for j := 0; b.log && j < len(row); j++ {
			row[j] = means[i] * means[j] * math.Expm1(row[j])
		}
	}
	return covariance
}

func (b belief) gradient() gp.Rows {
	if !b.log {
		return b.Gradient
	}
	gradient := gp.NewRows(len(b.Mean), b.Gradient.Width)
	for i := range b.Mean {
		floats.AddScaledTo(gradient.Row(i), b.Gradient.Row(i), 0.5, b.VarianceGradient.Row(i))
		floats.Scale(b.mean(i), gradient.Row(i))
	}
	return gradient
}
