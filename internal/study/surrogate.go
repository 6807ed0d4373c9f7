package study

import (
	"context"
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

// fit returns a GP of losses on the best of some warps.
//
// Its prior mean is the worst loss. An estimated one would promise much of every corner that is far
// from the trials, and with more than a few parameters there are too many of those to visit.
func (s Study) fit(ctx context.Context, trials []Trial, losses []float64, candidates []warp) (*surrogate, error) {
	r := s.Space.region()
	all := gp.Data{Inputs: r.inputs(), X: s.Space.coordinates(trials), Y: losses}
	l, err := newLearner(r)
	if err != nil {
		return nil, err
	}
	sample := digest(all, learnedRows)
	learned, err := s.Memo.recall(sample, candidates, func() (lesson, error) { return l.learn(ctx, sample, candidates) })
	if err != nil {
		return nil, err
	}
	k, noise := l.at(learned.x)
	held := digest(all, heldRows)
	held.Y, _ = learned.warp.apply(held.Y)
	posterior, err := exact.Condition(ctx, k, held, gp.Assumptions{Noise: noise, Mean: new(slices.Max(held.Y))})
	return &surrogate{Latent: model.Latent{Posterior: posterior, Data: held, Noise: noise}, warp: learned.warp, lengthscales: k.Values()[1:]}, err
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
