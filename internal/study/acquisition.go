package study

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
)

// acquisition says what a point is worth trying.
type acquisition struct {
	model.Latent
	goal    Goal
	best    float64      // the latent value to improve on
	leaders gp.Rows      // the training rows with the best means, best first
	failure gp.Posterior // if set, a GP that is over 0 where trials fail
}

// contenders is how many of the best observations may turn out, with their noise removed, to be the best.
const contenders = 512

// newAcquisition measures improvement from the best mean at a training row, which a lucky observation moves little.
func newAcquisition(ctx context.Context, latent model.Latent, goal Goal) (*acquisition, error) {
	const leaders = 4
	x := latent.Data.X.Pick(top(latent.Data.Y, goal.sign(), contenders))
	moments, err := latent.Predict(ctx, x, gp.Want{})
	if err != nil {
		return nil, err
	}
	order := top(moments.Mean, goal.sign(), leaders)
	return &acquisition{Latent: latent, goal: goal, best: moments.Mean[order[0]], leaders: x.Pick(order)}, nil
}

func (a *acquisition) utility() utility {
	switch {
	case a.goal == Explore && a.Log:
		return logNormalVariance(a.Noise / 2)
	case a.goal == Explore:
		return variance
	case a.Log:
		return logNormalImprovement(a.best, a.goal.sign(), a.Noise/2)
	default:
		return improvement(a.best, a.goal.sign())
	}
}

// doubt is by how many standard deviations a row under way is taken to disappoint. With none, a noisy GP
// would find the most to gain right beside it.
const doubt = 0.25

// expect takes it that rows under way will come out about as predicted, which leaves little to gain near them.
func (a *acquisition) expect(ctx context.Context, x gp.Rows) error {
	if x.Len() == 0 {
		return nil
	}
	moments, err := a.Predict(ctx, x, gp.Want{Variance: true})
	if err != nil {
		return err
	}
	sign := a.goal.sign()
	for i := 0; a.goal != Explore && i < x.Len(); i++ {
		a.best = sign * max(sign*a.best, sign*moments.Mean[i])
		moments.Mean[i] -= sign * doubt * math.Sqrt(moments.Variance[i])
	}
	a.Latent, err = a.Suppose(ctx, x, moments.Mean)
	return err
}

// scored is rows with the logarithm of each one's worth and, if they were asked for, its gradients.
type scored struct {
	x, gradient gp.Rows
	score       []float64
}

func (s scored) row(i int) scored { return scored{x: s.x.Slice(i, i+1), score: s.score[i : i+1]} }

func (s *scored) join(more scored) {
	s.x.Values, s.score = append(s.x.Values, more.x.Values...), append(s.score, more.score...)
}

func (a *acquisition) evaluate(ctx context.Context, x gp.Rows, gradients bool) (scored, error) {
	s := scored{x: x, score: make([]float64, x.Len())}
	if gradients {
		s.gradient = gp.NewRows(x.Len(), x.Width)
	}
	err := s.add(ctx, a.Posterior, a.utility())
	if err == nil && a.failure != nil {
		err = s.add(ctx, a.failure, success)
	}
	return s, err
}

// add multiplies the worth of each row by a utility.
func (s scored) add(ctx context.Context, posterior gp.Posterior, u utility) error {
	want := gp.Want{Variance: true, VarianceGradient: s.gradient.Values != nil}
	moments, err := posterior.Predict(ctx, s.x, want)
	if err != nil {
		return err
	}
	for i, mean := range moments.Mean {
		sd := max(math.Sqrt(moments.Variance[i]), 1e-16*math.Abs(mean), 1e-80)
		value, byMean, bySD := u(mean, sd)
		if s.score[i] += value; want.VarianceGradient {
			floats.AddScaled(s.gradient.Row(i), byMean, moments.Gradient.Row(i))
			floats.AddScaled(s.gradient.Row(i), bySD/(2*sd), moments.VarianceGradient.Row(i))
		}
	}
	return nil
}
