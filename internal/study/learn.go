package study

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/optimize"
)

// belief is a normal prior on the logarithm of a hyperparameter, within bounds.
type belief struct{ median, width, low, high float64 }

// beliefs returns the priors of the variance, each length scale and the noise, for values of variance 1. Unlike those of
// a model they come from the region and not from the rows, which are few at first and later crowd round the optimum.
func beliefs(r region) []belief {
	all := []belief{{median: 1, width: 2, low: 1e-3, high: 1e5}}
	for _, a := range r {
		length := belief{median: 0.2 * math.Sqrt(float64(len(r))), width: 1, low: 5e-3, high: 100}
		if a.levels > 0 { // two levels are 1 apart, and two numbers in the unit range about half as far
			length.median *= 2
		}
		all = append(all, length)
	}
	return append(all, belief{median: 1e-4, width: 4, low: 1e-9, high: 10})
}

// learner is the optimize.Problem of the most probable hyperparameters, in the order of beliefs.
type learner struct {
	kernel     *kernel.Kernel
	beliefs    []belief
	likelihood *exact.Likelihood
	x          []float64
}

func newLearner(r region) (*learner, error) {
	k, err := kernel.Bind(kernel.Expr{Op: kernel.Single, Term: kernel.Term{Kind: "matern52"}}, r.inputs(), gp.Rows{})
	return &learner{kernel: k, beliefs: beliefs(r)}, err
}

// at returns the kernel and the noise that logarithms stand for.
func (l *learner) at(x []float64) (*kernel.Kernel, float64) {
	values := make([]float64, len(x))
	for i := range x {
		values[i] = math.Exp(x[i])
	}
	return l.kernel.With(values), values[len(x)-1]
}

func (l *learner) Value(ctx context.Context, x []float64) (float64, error) {
	k, noise := l.at(x)
	evidence, err := l.likelihood.Evaluate(ctx, k, noise)
	if errors.Is(err, linalg.ErrNotPositive) {
		return math.Inf(1), nil
	}
	l.x = x
	value := evidence.NLML(1)
	for i, b := range l.beliefs {
		z := (x[i] - math.Log(b.median)) / b.width
		value += z * z / 2
	}
	return value, err
}

func (l *learner) Derivatives(ctx context.Context) ([]float64, gp.Rows, error) {
	d, err := l.likelihood.Differentiate(ctx)
	if err != nil {
		return nil, gp.Rows{}, err
	}
	floats.Add(d.Complexity, d.Misfit)
	for i, b := range l.beliefs {
		d.Complexity[i] += (l.x[i] - math.Log(b.median)) / (b.width * b.width)
		d.Information.Row(i)[i] += 1 / (b.width * b.width)
	}
	return d.Complexity, d.Information, nil
}

// start returns the medians of the priors, but with enough noise for its gradient to tell whether there is any.
func (l *learner) start() []float64 {
	x := make([]float64, len(l.beliefs))
	for i, b := range l.beliefs {
		x[i] = math.Log(b.median)
	}
	x[len(x)-1] = math.Log(1e-2)
	return x
}

// learn descends on one warp after another, for as long as each makes the losses more probable.
func (l *learner) learn(ctx context.Context, losses gp.Data, candidates []warp) (lesson, error) {
	const bendCost = 1 // in nats, by which a bent warp must beat the straight one
	best, least := lesson{warp: candidates[0], x: l.start()}, math.Inf(1)
	for _, w := range candidates {
		warped, stretch := losses, 0.0
		if warped.Y, stretch = w.apply(losses.Y); w.logs > 0 {
			stretch -= bendCost
		}
		found, err := l.descend(ctx, warped, best.x)
		if err != nil || !(found.Value-stretch < least) {
			return best, err
		}
		best, least = lesson{warp: w, x: found.X}, found.Value-stretch
	}
	return best, nil
}

func (l *learner) descend(ctx context.Context, data gp.Data, from []float64) (optimize.Result, error) {
	settings := optimize.Settings{Tolerance: 0.05, MaxEvaluations: 20}
	for _, b := range l.beliefs {
		settings.Lower, settings.Upper = append(settings.Lower, math.Log(b.low)), append(settings.Upper, math.Log(b.high))
	}
	l.likelihood = exact.NewLikelihood(data, nil)
	return optimize.Minimize(ctx, l, from, settings)
}
