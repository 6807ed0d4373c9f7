package gp

import (
	"context"
	"math"
)

// Posterior is a GP conditioned on data, by any method. It is immutable and safe for concurrent use.
type Posterior interface {
	// Predict returns the moments of the latent function at the rows of x.
	Predict(ctx context.Context, x Rows, want Want) (Moments, error)
	// Cost estimates what Predict takes on so many rows.
	Cost(rows int, want Want) Cost
	// LeaveOneOut predicts training rows, each from all the others.
	LeaveOneOut(ctx context.Context) (LeftOut, error)
	// Extend returns the posterior given all, which begins with the rows that this one was given.
	Extend(ctx context.Context, all Data) (Posterior, error)
	// Summary describes the conditioning.
	Summary() Summary
	// Bytes returns the memory held, apart from the data.
	Bytes() int64
}

// Assumptions are what a posterior needs besides a kernel and data.
type Assumptions struct {
	Noise  float64  // variance, added to any that the rows have of their own
	Mean   *float64 // nil for a constant that is estimated, and so uncertain
	Jitter float64  // the least to add to the diagonal; more is added only if the factorisation fails
	// MeanVariance is the uncertainty of a Mean that was estimated from more rows than are given.
	MeanVariance float64
}

// Summary describes a posterior.
type Summary struct {
	NLML, Mean, Jitter float64
	MeanVariance       float64 // 0 for a fixed mean
}

// Want chooses what Predict computes besides the mean.
type Want struct {
	Variance, Covariance, Gradient bool
	// VarianceGradient implies Variance and Gradient. It is several times as slow as they are.
	VarianceGradient bool
	// Summand, counted from 1, asks about that top-level summand of the kernel alone, without the prior mean.
	Summand int
}

// Moments describe the latent function at some rows. Variances are never negative.
type Moments struct {
	Mean, Variance []float64
	Covariance     Rows
	// The gradients of the mean and of the variance by each input, which are 0 for categories.
	Gradient, VarianceGradient Rows
}

// NewMoments returns zeroed room for what is wanted at the rows of x.
func NewMoments(x Rows, want Want) Moments {
	m := Moments{Mean: make([]float64, x.Len())}
	if want.Variance || want.VarianceGradient {
		m.Variance = make([]float64, x.Len())
	}
	if want.Covariance {
		m.Covariance = NewRows(x.Len(), x.Len())
	}
	if want.Gradient || want.VarianceGradient {
		m.Gradient = NewRows(x.Len(), x.Width)
	}
	if want.VarianceGradient {
		m.VarianceGradient = NewRows(x.Len(), x.Width)
	}
	return m
}

// Put copies the moments of some rows, apart from their covariance, to m's rows from the given one on.
func (m Moments) Put(row int, part Moments) {
	copy(m.Mean[row:], part.Mean)
	copy(m.Variance[min(row, len(m.Variance)):], part.Variance)
	copy(m.Gradient.Values[row*m.Gradient.Width:], part.Gradient.Values)
	copy(m.VarianceGradient.Values[row*m.VarianceGradient.Width:], part.VarianceGradient.Values)
}

// LeftOut holds the mean and variance of y, noise included, at training rows that the prediction did not see.
type LeftOut struct {
	Rows           []int // nil means all
	Mean, Variance []float64
}

// SampleLeftOut returns room for the results at up to MaxLeftOutRows of n rows, and lists those rows.
func SampleLeftOut(n int) (LeftOut, []int) {
	rows := SampleRows(n, MaxLeftOutRows)
	out := LeftOut{Mean: make([]float64, len(rows)), Variance: make([]float64, len(rows))}
	if len(rows) < n {
		out.Rows = rows
	}
	return out, rows
}

// Cost estimates what a piece of work takes, beyond the data and the model that it is given.
type Cost struct {
	Bytes   int64
	Seconds float64
}

// Plus returns the cost of doing both pieces of work and keeping their results.
func (c Cost) Plus(other Cost) Cost {
	return Cost{Bytes: c.Bytes + other.Bytes, Seconds: c.Seconds + other.Seconds}
}

// Evidence is a negative log marginal likelihood, split by how each part answers to a scaling of the covariance K.
type Evidence struct {
	Rows      int
	Quadratic float64 // rᵀK⁻¹r
	LogDet    float64 // log|K|
	Slack     float64 // whatever a bound adds that no scaling changes
}

// NLML returns the negative log marginal likelihood under the covariance scale·K.
func (e Evidence) NLML(scale float64) float64 {
	return (e.Quadratic/scale+e.LogDet+float64(e.Rows)*math.Log(2*math.Pi*scale))/2 + e.Slack
}

// Derivatives are those of an Evidence by the logarithms of the kernel's learned parameters and, last, of the noise.
// Under the covariance scale·K the gradient is Complexity + Misfit/scale, and the curvature Information/scale.
type Derivatives struct {
	Complexity  []float64 // of LogDet/2 + Slack
	Misfit      []float64 // of Quadratic/2
	Information Rows      // the average information ½(∂ᵢK α)ᵀK⁻¹(∂ⱼK α) with α = K⁻¹r, or another stand-in for the Hessian
}
