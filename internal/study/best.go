package study

import (
	"context"
	"slices"

	"gpserver/internal/model/gp"
)

// Pick is a complete trial, with its value as the surrogate sees it, free of noise.
type Pick struct {
	Trial
	Predicted float64
}

// Standing names the trials that lead a study. Both are nil until one is complete.
type Standing struct {
	Best        *Pick // has the best value
	Recommended *Pick // has the best predicted value; it differs from Best where that was lucky
}

// Standing returns the leading trials.
func (s Study) Standing(ctx context.Context, trials []Trial) (Standing, error) {
	complete := inState(trials, Complete)
	if len(complete) == 0 {
		return Standing{}, nil
	}
	if !varies(complete) {
		first := &Pick{Trial: complete[0], Predicted: complete[0].Value}
		return Standing{Best: first, Recommended: first}, nil
	}
	ctx = workers(ctx, trials)
	fitted, err := s.surrogate(ctx, complete)
	if err != nil {
		return Standing{}, err
	}
	var leaders []Trial
	for _, i := range top(s.losses(complete), -1, contenders) {
		leaders = append(leaders, complete[i])
	}
	moments, err := fitted.Predict(ctx, s.Space.coordinates(leaders), gp.Want{})
	if err != nil {
		return Standing{}, err
	}
	pick := func(i int) *Pick {
		return &Pick{Trial: leaders[i], Predicted: -s.Goal.sign() * fitted.warp.invert(moments.Mean[i])}
	}
	return Standing{Best: pick(0), Recommended: pick(top(moments.Mean, -1, 1)[0])}, nil
}

// varies reports whether there is anything to learn from complete trials.
func varies(complete []Trial) bool {
	return slices.ContainsFunc(complete, func(t Trial) bool { return t.Value != complete[0].Value })
}

// losses returns the values of complete trials, negated if more is better.
func (s Study) losses(complete []Trial) []float64 {
	losses := make([]float64, len(complete))
	for i, trial := range complete {
		losses[i] = -s.Goal.sign() * trial.Value
	}
	return losses
}

func (s Study) surrogate(ctx context.Context, complete []Trial) (*surrogate, error) {
	losses := s.losses(complete)
	return s.fit(ctx, complete, losses, warps(losses))
}
