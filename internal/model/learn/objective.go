package learn

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Likelihood is a marginal likelihood by any method.
type Likelihood interface {
	// Evaluate returns the evidence for a kernel and noise. linalg.ErrNotPositive means that there is none.
	Evaluate(ctx context.Context, k *kernel.Kernel, noise float64) (gp.Evidence, error)
	// Differentiate returns the derivatives at the last Evaluate.
	Differentiate(ctx context.Context) (gp.Derivatives, error)
}

// objective is the optimize.Problem: the NLML plus the prior, at the best overall scale.
//
// The noise that it evaluates has a floor, a tiny multiple of the kernel's level, added to it.
// That keeps the matrix factorisable with no jitter, which would make the function jump.
type objective struct {
	*Learner
	likelihood Likelihood
	strength   float64 // multiplies the log prior

	x      []float64
	shares []float64 // the derivative of the log noise by each variable
	scale  float64   // by which x differs from what the likelihood last evaluated
}

// at returns the kernel, the noise apart from its floor, and the floor.
func (l *Learner) at(x []float64) (k *kernel.Kernel, noise, floor float64) {
	values := make([]float64, l.noise())
	for i, p := range l.kernel.Learned() {
		values[i] = bounded(math.Exp(x[i]), p.Value)
	}
	if k, noise = l.kernel.With(values), l.Noise.Number; !l.Noise.Fixed {
		noise = math.Exp(x[l.noise()])
	}
	return k, noise, linalg.SafeRatio(min(l.Data.Len(), gp.MaxExactRows)) * k.Level()
}

// bounded undoes the rounding that could take a value past the bounds that the user wrote.
func bounded(value float64, written kernel.Value) float64 {
	if written.High == 0 {
		return value
	}
	return min(max(value, written.Low), written.High)
}

func (o *objective) Value(ctx context.Context, x []float64) (float64, error) {
	k, noise, floor := o.at(x)
	evidence, err := o.likelihood.Evaluate(ctx, k, noise+floor)
	if errors.Is(err, linalg.ErrNotPositive) {
		return math.Inf(1), nil
	} else if err != nil {
		return 0, err
	}
	o.x, o.shares = x, append(k.Shares(), 0)
	floats.Scale(floor/(noise+floor), o.shares)
	if !o.Noise.Fixed {
		o.shares[o.noise()] = noise / (noise + floor)
	}
	o.scale = o.rescale(x, evidence)
	nlml := evidence.NLML(o.scale)
	if math.IsNaN(nlml) || math.IsInf(nlml, 0) {
		return math.Inf(1), nil
	}
	if o.Watch != nil {
		o.Watch(evidence.Rows, nlml)
	}
	return nlml + o.strength*o.prior(x), nil
}

// prior returns the negative log of the weak prior, up to a constant.
func (l *Learner) prior(x []float64) float64 {
	sum := 0.0
	for i, v := range l.variables {
		z := (x[i] - v.centre) / v.width
		sum += z * z / 2
	}
	return sum
}

// rescale moves x to the best overall scale of the covariance, and returns it. With no prior that is rᵀK⁻¹r/n.
func (o *objective) rescale(x []float64, evidence gp.Evidence) float64 {
	if o.scalers == nil || !(evidence.Quadratic > 0) {
		return 1
	}
	rows := float64(evidence.Rows)
	shift := math.Log(evidence.Quadratic / rows)
	for step := 0; step < 4 && o.strength > 0; step++ {
		curvature := evidence.Quadratic * math.Exp(-shift) / 2
		slope := rows/2 - curvature
		for _, i := range o.scalers {
			v := o.variables[i]
			slope += o.strength * (x[i] + shift - v.centre) / (v.width * v.width)
			curvature += o.strength / (v.width * v.width)
		}
		shift -= min(slope/curvature, 1)
	}
	for _, i := range o.scalers {
		shift = o.variables[i].clamp(x[i]+shift) - x[i]
	}
	for _, i := range o.scalers {
		x[i] += shift
	}
	return math.Exp(shift)
}

func (o *objective) Derivatives(ctx context.Context) ([]float64, gp.Rows, error) {
	d, err := o.likelihood.Differentiate(ctx)
	if err != nil {
		return nil, gp.Rows{}, err
	}
	gradient, curvature := d.Complexity, d.Information
	floats.AddScaled(gradient, 1/o.scale, d.Misfit)
	floats.Scale(1/o.scale, curvature.Values)

	// The chain rule, from the logarithm of the whole noise to the variables that it depends on.
	last := o.noise()
	chain := func(row []float64) {
		byNoise := row[last]
		row[last] = 0
		floats.AddScaled(row, byNoise, o.shares)
	}
	chain(gradient)
	for i := range gradient {
		chain(curvature.Row(i))
	}
	for i, share := range o.shares[:last] {
		floats.AddScaled(curvature.Row(i), share, curvature.Row(last))
	}
	floats.Scale(o.shares[last], curvature.Row(last))

	for i, v := range o.variables {
		gradient[i] += o.strength * (o.x[i] - v.centre) / (v.width * v.width)
		curvature.Row(i)[i] += o.strength / (v.width * v.width)
	}
	return gradient, curvature, nil
}
