package study

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gpserver/internal/model"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
)

// The most rows that a surrogate learns its hyperparameters from, and is conditioned on. They bound the work of any call.
const (
	learnedRows = 240
	heldRows    = 1008
)

// surrogate is a GP of warped losses.
type surrogate struct {
	model.Latent
	warp         warp
	lengthscales []float64
}

// fit learns a GP on one warp after another, for as long as each makes the losses more probable.
//
// The prior mean is then set to the worst loss. An estimated one would promise much of every corner that is
// far from the trials, and with more than a few parameters there are too many of those to visit.
func fit(ctx context.Context, r region, x gp.Rows, losses []float64, candidates []warp) (*surrogate, error) {
	const bendCost = 1 // in nats, by which a bent warp must beat the straight one
	all := gp.Data{Inputs: r.inputs(), X: x, Y: losses}
	l, err := newLearner(r)
	if err != nil {
		return nil, err
	}
	s, sample := &surrogate{warp: candidates[0]}, digest(all, learnedRows)
	best, least := l.start(), math.Inf(1)
	for _, w := range candidates {
		warped, stretch := sample, 0.0
		if warped.Y, stretch = w.apply(sample.Y); w.logs > 0 {
			stretch -= bendCost
		}
		found, err := l.descend(ctx, warped, best)
		if err != nil {
			return nil, err
		}
		if !(found.Value-stretch < least) {
			break
		}
		best, least, s.warp = found.X, found.Value-stretch, w
	}
	k, noise := l.at(best)
	s.Data, s.Noise, s.lengthscales = digest(all, heldRows), noise, k.Values()[1:]
	s.Data.Y, _ = s.warp.apply(s.Data.Y)
	s.Posterior, err = exact.Condition(ctx, k, s.Data, gp.Assumptions{Noise: noise, Mean: new(slices.Max(s.Data.Y))})
	return s, err
}

func (r region) inputs() []gp.Input {
	inputs := make([]gp.Input, len(r))
	for i, a := range r {
		if inputs[i].Type = gp.Number; a.levels > 0 {
			inputs[i].Type = gp.Category
		}
	}
	return inputs
}

// digest returns up to size rows: a quarter with the least losses, a quarter of the latest, and the rest at random.
func digest(data gp.Data, size int) gp.Data {
	n := data.Len()
	if n <= size {
		return data
	}
	priority, rng := make([]float64, n), rand.New(rand.NewPCG(1, 1))
	for i := range priority {
		if priority[i] = rng.Float64(); i >= n-size/4 {
			priority[i] = 1
		}
	}
	for _, i := range top(data.Y, -1, size/4) {
		priority[i] = 1
	}
	rows := top(priority, 1, size)
	slices.Sort(rows)
	return data.Pick(rows)
}
