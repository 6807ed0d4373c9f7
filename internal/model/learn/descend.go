package learn

import (
	"context"
	"math"

	"gpserver/internal/model/kernel"
	"gpserver/internal/model/optimize"
)

// Estimate is a value for every hyperparameter.
type Estimate struct {
	Kernel     *kernel.Kernel
	Noise      float64
	NLML       float64 // on the likelihood that it was learned with
	Objective  float64 // the NLML plus the prior; +Inf where the covariance could not be factorised
	Iterations int
	Stop       optimize.Stop

	x []float64
}

// NothingToLearn is the Stop of an estimate that took no optimisation.
const NothingToLearn optimize.Stop = "nothing_to_learn"

// Effort limits a descent.
type Effort struct {
	Tolerance   float64 // the gain in nats under which to stop
	Evaluations int     // at most; 1 only scores the start

	subset bool // the rows are a few of the task's, so a faint prior keeps their whims from settling anything
}

var SubsetStrength = 0.25

// Start returns the estimate with each parameter at its written start, or else at a value typical for the data.
func (l *Learner) Start() Estimate {
	x := make([]float64, len(l.variables))
	for i, v := range l.variables {
		x[i] = v.clamp(v.typical)
	}
	return l.estimate(optimize.Result{X: x, Stop: NothingToLearn}, 0)
}

// From returns the estimate nearest to a kernel with the learner's parameters, and a noise.
func (l *Learner) From(k *kernel.Kernel, noise float64) Estimate {
	x := append(k.Values(), noise)
	for i, v := range l.variables {
		x[i] = v.clamp(math.Log(x[i]))
	}
	return l.estimate(optimize.Result{X: x, Stop: NothingToLearn}, 0)
}

func (l *Learner) estimate(r optimize.Result, strength float64) Estimate {
	k, noise, floor := l.at(r.X)
	if !l.Noise.Fixed {
		noise = bounded(noise+floor, l.Noise)
	}
	return Estimate{
		Kernel: k, Noise: noise, NLML: r.Value - strength*l.prior(r.X), Objective: r.Value,
		Iterations: r.Iterations, Stop: r.Stop, x: r.X,
	}
}

// Descend minimises a likelihood, plus the prior if it applies, from one of the learner's estimates.
func (l *Learner) Descend(ctx context.Context, likelihood Likelihood, from Estimate, effort Effort) (Estimate, error) {
	o := &objective{Learner: l, likelihood: likelihood}
	if l.weak {
		o.strength = 1
	} else if effort.subset {
		o.strength = SubsetStrength
	}
	settings := optimize.Settings{Tolerance: effort.Tolerance, MaxEvaluations: effort.Evaluations}
	for _, v := range l.variables {
		settings.Lower, settings.Upper = append(settings.Lower, v.lower), append(settings.Upper, v.upper)
	}
	result, err := optimize.Minimize(ctx, o, from.x, settings)
	if err != nil {
		return Estimate{}, err
	}
	result.Iterations += from.Iterations
	return l.estimate(result, o.strength), nil
}

// Edge is a hyperparameter that ended on a bound.
type Edge struct {
	kernel.Parameter // of kind white for the noise
	Upper            bool
}

// Edges lists the hyperparameters of an estimate that are on a bound.
func (l *Learner) Edges(e Estimate) []Edge {
	var edges []Edge
	for i, v := range l.variables {
		p := kernel.Parameter{Value: l.Noise, Role: kernel.Variance, Kind: "white"}
		if i < l.noise() {
			p = l.kernel.Learned()[i]
		}
		const near = 1e-6
		if upper := e.x[i] > v.upper-near; v.lower < v.upper && (upper || e.x[i] < v.lower+near) {
			edges = append(edges, Edge{p, upper})
		}
	}
	return edges
}
