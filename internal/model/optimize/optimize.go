// Package optimize minimises a smooth function within bounds, by damped Newton steps on a
// positive semi-definite stand-in for its Hessian.
package optimize

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

// Problem is a function to minimise. Errors end the minimisation.
type Problem interface {
	// Value returns the function at x, or +Inf where it has none. It may move x, within the bounds, to a better point that costs it nothing.
	Value(ctx context.Context, x []float64) (float64, error)
	// Derivatives returns the gradient and the curvature at the point of the last Value.
	Derivatives(ctx context.Context) (gradient []float64, curvature gp.Rows, err error)
}

// Settings bound the variables and the work.
type Settings struct {
	Lower, Upper   []float64
	Tolerance      float64 // the gain under which a step is not worth taking
	MaxEvaluations int
	// Abandon, if set, is asked after each step whether to give up, given the value and what the step gained.
	Abandon func(x []float64, value, gain float64) bool
}

// Stop says why a minimisation ended.
type Stop string

// The reasons to stop.
const (
	Converged       Stop = "converged"        // no step would gain more than the tolerance
	Stalled         Stop = "stalled"          // steps that should gain do not, as happens at the limit of precision
	EvaluationLimit Stop = "evaluation_limit" // the work ran out first
	Abandoned       Stop = "abandoned"
	Infeasible      Stop = "infeasible" // the function has no value at the start
)

// Result is the best point found.
type Result struct {
	X                       []float64
	Value                   float64
	Iterations, Evaluations int
	Stop                    Stop
}

// The variables are logarithms, so these radii limit the factor by which a step changes a parameter.
const (
	firstRadius   = 1.0
	largestRadius = 3.0
	stalledRadius = 1e-3
)

// Minimize descends from start, which must be within the bounds.
func Minimize(ctx context.Context, problem Problem, start []float64, settings Settings) (Result, error) {
	d := descent{problem: problem, Settings: settings, radius: firstRadius}
	d.X, d.Evaluations = slices.Clone(start), 1
	var err error
	if d.Value, err = problem.Value(ctx, d.X); math.IsInf(d.Value, 1) {
		d.Stop = Infeasible
	} else if settings.MaxEvaluations == 1 {
		d.Stop = EvaluationLimit
	}
	for err == nil && d.Stop == "" {
		err = d.iterate(ctx)
	}
	return d.Result, err
}

type descent struct {
	Settings
	Result
	problem Problem
	model   quadratic
	radius  float64
}

// iterate takes one step, shrinking it until it gains, or sets Stop.
func (d *descent) iterate(ctx context.Context) error {
	gradient, curvature, err := d.problem.Derivatives(ctx)
	if err != nil {
		return err
	}
	d.model.moveTo(d.X, gradient, curvature)
	for refused := false; d.Stop == ""; refused = true {
		trial, expected := d.model.step(d.Lower, d.Upper, d.radius)
		length := floats.Distance(trial, d.X, math.Inf(1))
		switch {
		case !(expected > d.Tolerance):
			if d.Stop = Converged; math.IsNaN(expected) || refused && d.radius < stalledRadius {
				d.Stop = Stalled
			}
			return nil
		case d.Evaluations >= d.MaxEvaluations:
			d.Stop = EvaluationLimit
			return nil
		}
		value, err := d.problem.Value(ctx, trial)
		if d.Evaluations++; err != nil {
			return err
		}
		gain := d.Value - value
		d.resize(length, gain/expected)
		if gain > 0 {
			d.accept(trial, value, expected)
			return nil
		}
	}
	return nil
}

func (d *descent) resize(length, agreement float64) {
	switch {
	case !(agreement > 0):
		d.radius = length / 3
	case agreement < 0.25:
		d.radius = length / 2
	case agreement > 0.6:
		d.radius = min(max(d.radius, 2*length), largestRadius)
	}
}

func (d *descent) accept(x []float64, value, expected float64) {
	gain := d.Value - value
	d.X, d.Value = x, value
	d.Iterations++
	switch {
	case max(gain, expected) < 2*d.Tolerance: // the next step would gain less, and its derivatives are most of its cost
		d.Stop = Converged
	case d.Abandon != nil && d.Abandon(x, value, gain):
		d.Stop = Abandoned
	}
}
