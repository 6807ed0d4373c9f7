package model

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// PriorSampleCost checks a draw, and estimates its work and memory.
func PriorSampleCost(d Draw) (Cost, error) {
	rows, count := float64(d.X.Len()), float64(d.Count)
	switch {
	case rows == 0:
		return Cost{}, invalid("/x", "no_rows", "x has no rows; give at least one")
	case count < 1:
		return Cost{}, invalid("/count", "invalid_count", "count must be at least 1, not %d", d.Count)
	}
	cost := Cost{Bytes: int64(8 * (2*rows*rows + count*rows)), Seconds: linalg.Seconds(rows * (rows*rows/3 + count*(rows+500)))}
	return cost, cmp.Or(choose("of", &d.Of, "f", "y"), checkJointRows(d.X.Len()), checkReply(rows*count))
}

// SampleCost checks a draw, and estimates its work and memory.
func (m *Model) SampleCost(d Draw) (Cost, error) {
	cost, err := PriorSampleCost(d)
	return cost.Plus(m.posterior.Cost(d.X.Len(), gp.Want{Covariance: true})), err
}

// Sample returns joint samples of the posterior, one to a row.
func (m *Model) Sample(ctx context.Context, d Draw) (gp.Rows, error) {
	if _, err := m.SampleCost(d); err != nil {
		return gp.Rows{}, err
	}
	moments, err := m.posterior.Predict(ctx, d.X, gp.Want{Covariance: true})
	if err != nil {
		return gp.Rows{}, err
	}
	return m.believe(moments, nil).sample(ctx, d, m.kernel.Level())
}

// PriorSample returns joint samples of a zero-mean GP, one to a row. Parameters that the kernel leaves out
// are 1, or 0 for offset and origin. Samples of y take their noise from a white term.
func PriorSample(ctx context.Context, expression string, inputs []gp.Input, d Draw) (gp.Rows, error) {
	if _, err := PriorSampleCost(d); err != nil {
		return gp.Rows{}, err
	}
	k, white, err := bindKernel(expression, inputs, gp.Rows{})
	if err != nil {
		return gp.Rows{}, err
	}
	b := belief{Moments: gp.NewMoments(d.X, gp.Want{Covariance: true}), noise: each(d.X.Len(), func(int) float64 { return priorNoise(white) })}
	if err := exact.Covariance(ctx, b.Covariance, k, d.X, nil); err != nil {
		return gp.Rows{}, err
	}
	return b.sample(ctx, d, k.Level())
}

func priorNoise(white *kernel.Value) float64 {
	if white == nil {
		return 0
	}
	return white.Initial()
}

// sample draws mean + L·z, with L the factor of the covariance. On a dense grid that needs jitter, which is a tiny
// multiple of the prior's level, as the covariance's rounding error is.
func (b belief) sample(ctx context.Context, d Draw, level float64) (gp.Rows, error) {
	const lanes = linalg.Lanes
	n, ofY := d.X.Len(), d.Of == "y"
	for i := range n {
		level = max(level, b.Covariance.Row(i)[i])
	}
	var factor linalg.Factor
	err := linalg.WithJitter(n, level, 0, func(jitter float64) error {
		return factor.Factorize(ctx, n, linalg.PivotTolerance, linalg.FillByRow(n, func(i int, row []float64) {
			copy(row, b.Covariance.Row(i))
			if row[i] += jitter; ofY {
				row[i] += b.noise[i]
			}
		}))
	})
	if errors.Is(err, linalg.ErrNotPositive) {
		return gp.Rows{}, invalid("/x", "singular_covariance", "the covariance of these rows overflows or cannot be factorised; check their units against the kernel's")
	} else if err != nil {
		return gp.Rows{}, err
	}
	samples := gp.NewRows(d.Count, n)
	err = linalg.Parallel(ctx, linalg.Panels(d.Count), func(_, task int) error {
		rng, normals := rand.New(rand.NewPCG(d.Seed, uint64(task))), make([]float64, linalg.Padded(n)*lanes)
		batch := samples.Slice(task*lanes, min((task+1)*lanes, d.Count))
		for l := range batch.Len() {
			for i := range n {
				normals[i*lanes+l] = rng.NormFloat64()
			}
		}
		factor.MulPanel(normals)
		for l := range batch.Len() {
			for i := range n {
				batch.Row(l)[i] = b.fromLatent(i, b.Mean[i]+normals[i*lanes+l], ofY)
			}
		}
		return nil
	})
	return samples, cmp.Or(err, overflow(samples.Values))
}
