package study

import (
	"context"
	"math"

	"gpserver/internal/model/gp"
)

// caution is the power of the chance of success by which the worth of a point is multiplied. Where nothing
// has ever succeeded the expected improvement stays large, and would outweigh the plain chance.
const caution = 4

// avoidFailures steers the search by a second GP, of whether trials fail, which takes failures that follow no pattern for noise.
// The first GP has seen no value where they did. It is told of one a standard deviation worse than it hoped for.
func (s *search) avoidFailures(ctx context.Context, study Study, trials []Trial) error {
	failed := latest(study.Space.coordinates(inState(trials, Failed)))
	if failed.Len() == 0 {
		return nil
	}
	ended := inState(trials, Complete, Failed)
	outcomes := make([]float64, len(ended))
	for i, trial := range ended {
		if trial.State == Failed {
			outcomes[i] = 1
		}
	}
	signed := warp{knee: 0.25, centre: 1, unit: 1} // takes 0 and 1 to −1 and 1
	fitted, err := study.fit(ctx, ended, outcomes, []warp{signed})
	if err != nil {
		return err
	}
	s.failure = fitted.Posterior

	moments, err := s.Predict(ctx, failed, gp.Want{Variance: true})
	if err != nil {
		return err
	}
	for i, mean := range moments.Mean {
		moments.Mean[i] = max(mean, s.best) + math.Sqrt(moments.Variance[i])
	}
	s.Latent, err = s.Suppose(ctx, failed, moments.Mean)
	return err
}

// success is the chance that the GP of failures is under 0, to the power of caution.
func success(mean, sd float64) (value, byMean, bySD float64) {
	z := -mean / sd
	value, ratio := logProbability(z)
	slope := caution * math.Exp(-ratio) / sd
	return caution * value, -slope, -z * slope
}
