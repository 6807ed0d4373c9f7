package model

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/learn"
)

// Score measures the model's predictions of rows that it was not given.
func (m *Model) Score(ctx context.Context, heldOut gp.Data, level float64) (Score, error) {
	if err := cmp.Or(checkLevel(level), checkShape(heldOut), checkRows(heldOut, m.fitted.Transform)); err != nil {
		return Score{}, err
	}
	moments, err := m.posterior.Predict(ctx, heldOut.X, gp.Want{Variance: true})
	if err != nil {
		return Score{}, err
	}
	score, _, err := m.score(m.believe(moments, heldOut.Noise), heldOut.Y, level)
	return score, err
}

// score compares a belief with the true y. It also returns the standardised residuals, on the latent scale.
func (m *Model) score(b belief, y []float64, level float64) (Score, []float64, error) {
	level, z := reach(level)
	latent, n := transformed(gp.Data{Y: y}, m.fitted.Transform).Y, float64(len(y))
	floor := linalg.SafeRatio(len(y)) * m.kernel.Level() // a noise-free model claims no variance at all at its own rows
	s, residuals, covered := Score{Level: level, NLPD: jacobian(latent, m.fitted.Transform) / n}, make([]float64, len(y)), 0.0
	for i := range y {
		variance, miss := max(b.variance(i, true), floor), y[i]-b.mean(i)
		residuals[i] = (latent[i] - b.Mean[i]) / math.Sqrt(variance)
		s.RMSE += miss * miss / n
		s.MAE += math.Abs(miss) / n
		s.NLPD += (residuals[i]*residuals[i] + math.Log(2*math.Pi*variance)) / 2 / n
		if math.Abs(residuals[i]) <= z {
			covered++
		}
	}
	if !learn.IsConstant(y) {
		if r2 := 1 - s.RMSE/stat.PopVariance(y, nil); finite([]float64{r2}) {
			s.R2 = &r2
		}
	}
	s.RMSE, s.Coverage = math.Sqrt(s.RMSE), covered/n
	_, interval, err := Proportion(covered, n-covered, [2]float64{1, 1}, DefaultLevel)
	s.CoverageInterval = interval
	return s, residuals, cmp.Or(err, overflow([]float64{s.RMSE, s.NLPD}))
}

// Proportion returns the mean and the central interval of the Beta posterior of a rate. A level of 0 means 0.95.
func Proportion(successes, failures float64, prior [2]float64, level float64) (mean float64, interval [2]float64, err error) {
	const most = 1e12
	for i, field := range []string{"successes", "failures"} {
		if count := []float64{successes, failures}[i]; !(count >= 0 && count <= most) {
			return 0, interval, invalid("/"+field, "out_of_range", "%s must be from 0 to %g, not %g", field, most, count)
		}
		if !(prior[i] >= 1e-6 && prior[i] <= most) {
			return 0, interval, invalid("/prior", "out_of_range", "prior is two numbers from 1e-6 to %g, as in [1, 1]", most)
		}
	}
	if err := checkLevel(level); err != nil {
		return 0, interval, err
	}
	level, z := reach(level)
	beta := distuv.Beta{Alpha: prior[0] + successes, Beta: prior[1] + failures}
	if min(beta.Alpha, beta.Beta) > 1e6 { // the quantile's continued fraction gives out, and the Beta is all but normal
		return beta.Mean(), [2]float64{beta.Mean() - z*beta.StdDev(), beta.Mean() + z*beta.StdDev()}, nil
	}
	return beta.Mean(), [2]float64{beta.Quantile((1 - level) / 2), beta.Quantile((1 + level) / 2)}, nil
}
