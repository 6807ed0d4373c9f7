package learn

import (
	"context"
	"math"

	"gpserver/internal/model/kernel"
	"gpserver/internal/model/optimize"
)

// Estimate is a value for every hyperparameter.
type Estimate struct {
	Learner    *Learner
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
	// ToBeat, if set, gives the NLML that a descent from an estimate must get under. It gives up when that is out of reach.
	ToBeat func(from Estimate) float64

	rival  *Estimate // an optimum already found, which the descent must be able to beat
	subset bool      // the rows are a few of the task's, so a faint prior keeps their whims from settling anything
}

// hope is how many more steps as good as its last a descent is thought to have in it.
const hope = 8

// subsetStrength is the share of the weak prior that applies on subsets.
const subsetStrength = 0.15

// Start returns the estimate with each parameter at its written start, or else at a value typical for the data.
func (l *Learner) Start() Estimate {
	x := make([]float64, len(l.variables))
	for i, v := range l.variables {
		x[i] = v.clamp(v.typical)
	}
	return l.estimate(optimize.Result{X: x, Stop: NothingToLearn}, 0)
}

// StartWithNoise is Start with a learned noise starting at the given value.
func (l *Learner) StartWithNoise(noise float64) Estimate {
	return l.From(l.Start().Kernel, noise)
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
		Learner: l, Kernel: k, Noise: noise, NLML: r.Value - strength*l.prior(r.X), Objective: r.Value,
		Iterations: r.Iterations, Stop: r.Stop, x: r.X,
	}
}

// Descend minimises a likelihood, plus the prior if it applies, from one of the learner's estimates.
func (l *Learner) Descend(ctx context.Context, likelihood Likelihood, from Estimate, effort Effort) (Estimate, error) {
	o := &objective{Learner: l, likelihood: likelihood}
	if l.weak {
		o.strength = 1
	} else if effort.subset {
		o.strength = subsetStrength
	}
	settings := optimize.Settings{Tolerance: effort.Tolerance, MaxEvaluations: effort.Evaluations}
	if rival := effort.rival; rival != nil {
		settings.Abandon = func(x []float64, value, gain float64) bool {
			return value > rival.Objective && (value-hope*gain > rival.Objective || l.alike(x, rival.x))
		}
	}
	if effort.ToBeat != nil {
		goal := effort.ToBeat(from)
		settings.Abandon = func(x []float64, value, gain float64) bool { return value-o.strength*l.prior(x)-hope*gain > goal }
	}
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

// alike reports whether two points are in one basin, as far as nearness tells. A length scale so long, or a
// variance so small, that it has no effect is near any other such.
func (l *Learner) alike(a, b []float64) bool {
	for i, v := range l.variables {
		low, high, near := min(a[i], b[i]), max(a[i], b[i]), 0.7
		switch l.parameter(i).Role {
		case kernel.Period:
			near = 0.1 * math.Exp(low) / l.Axes[l.parameter(i).Inputs[0]].Range
		case kernel.Variance:
			low, near = max(low, v.centre-12), 2
		default:
			high = min(high, v.centre+3.5)
		}
		if high-low > near {
			return false
		}
	}
	return true
}

// parameter describes variable i. The noise is the variance of a term of kind white.
func (l *Learner) parameter(i int) kernel.Parameter {
	if i == l.noise() {
		return kernel.Parameter{Value: l.Noise, Role: kernel.Variance, Kind: "white", Term: -1}
	}
	return l.kernel.Learned()[i]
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
		const near = 1e-6
		if upper := e.x[i] > v.upper-near; v.lower < v.upper && (upper || e.x[i] < v.lower+near) {
			edges = append(edges, Edge{l.parameter(i), upper})
		}
	}
	return edges
}
