package auto

import (
	"cmp"
	"context"
	"slices"

	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
)

// addSeason scores each likely period once, and descends from the best. The stationary terms may have shrunk
// to follow the season themselves, so each period is also tried with those relaxed.
func (s *Search) addSeason(ctx context.Context) error {
	cycles, err := s.cycles(ctx)
	if err != nil {
		return err
	}
	var field []learn.Estimate
	for _, relax := range []float64{1, 8} {
		var proposals []proposal
		for _, c := range cycles {
			summands := s.summands()
			for i, summand := range summands {
				if isStationary(summand) {
					summands[i] = scaled(summand, kernel.Lengthscale, relax)
				}
			}
			for _, lengthscale := range []float64{1, learn.SharpSeason} {
				proposals = append(proposals, s.propose(append(summands, s.season(c, lengthscale))...))
			}
		}
		scored, err := s.rows.On(ctx, s.rows.Data).Score(ctx, s.starts(proposals))
		if err != nil {
			return err
		}
		slices.SortStableFunc(scored, func(a, b learn.Estimate) int { return cmp.Compare(s.candidate(a).Score, s.candidate(b).Score) })
		field = append(field, scored[:min(len(scored), 1)]...)
	}
	return s.race(ctx, field)
}

func (s *Search) season(c cycle, lengthscale float64) kernel.Expr {
	period := start(kernel.Period, c.period)
	if c.exact {
		period = fixed(kernel.Period, c.period)
	}
	// Sharper than the rows are spaced, a periodic term only tells equal inputs from unequal ones.
	sharpest := min(max(2*s.task.Axes[c.input].Spacing/c.period, 0.03), 0.1)
	shape := kernel.Setting{Role: kernel.Lengthscale, Values: []kernel.Value{{Number: lengthscale, Low: sharpest, High: 30}}}
	return term("periodic", s.on(c.input), start(kernel.Variance, min(0.2*s.best.Kernel.Level(), 30*s.unexplained)+s.best.Noise), period, shape)
}

// reshapeSeasons lets each steady season drift, grow, or differ with the other inputs.
func (s *Search) reshapeSeasons(ctx context.Context) error {
	for i := range s.summands() {
		season := s.summands()[i]
		if season.Op != kernel.Single || season.Term.Kind != "periodic" {
			continue
		}
		input := s.firstInput(season.Term)
		axis, one := s.task.Axes[input], fixed(kernel.Variance, 1)
		factors := []kernel.Expr{
			term("matern32", s.on(input), one, start(kernel.Lengthscale, 2*axis.Range)),
			kernel.Join(kernel.Sum, term("constant", nil, one), term("linear", s.on(input), start(kernel.Variance, 0.03/(axis.Spread*axis.Spread)))),
		}
		if others := s.names(func(j int) bool { return j != input }); others != nil {
			factors = append(factors, term("matern52", others, one))
		}
		var proposals []proposal
		for _, factor := range factors {
			proposals = append(proposals, s.replacing(i, kernel.Join(kernel.Product, season, factor)))
		}
		if err := s.try(ctx, proposals); err != nil {
			return err
		}
	}
	return nil
}
