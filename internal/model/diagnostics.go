package model

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"gpserver/internal/model/gp"
)

const (
	mostOutliers  = 100
	relevanceRows = 192
)

// Diagnostics predicts each training row from the others, with the hyperparameters as they are. A level of 0 means 0.95.
func (m *Model) Diagnostics(ctx context.Context, level float64) (Diagnostics, error) {
	d, err := m.leaveOneOut(ctx, level)
	if err == nil {
		d.Relevance, err = m.relevance(ctx)
	}
	return d, err
}

func (m *Model) leaveOneOut(ctx context.Context, level float64) (Diagnostics, error) {
	if err := checkLevel(level); err != nil {
		return Diagnostics{}, err
	}
	if m.data.Len() < 2 {
		return Diagnostics{}, invalid("", "too_few_rows", "leaving one row out needs at least two; add observations first")
	}
	left, err := m.posterior.LeaveOneOut(ctx)
	if err != nil {
		return Diagnostics{}, err
	}
	rows, y := left.Rows, m.data.Y
	if rows == nil {
		rows = indices(len(y))
	}
	y = each(len(rows), func(i int) float64 { return y[rows[i]] })
	b := m.believe(gp.Moments{Mean: left.Mean, Variance: left.Variance}, []float64{0})
	d := Diagnostics{Rows: left.Rows, Mean: b.means(), VarY: b.variances(true), Outliers: []Outlier{}}
	if d.Score, d.Z, err = m.score(b, y, level); err != nil {
		return Diagnostics{}, err
	}

	// A sound model has one chance in twenty of any residual this large.
	threshold := max(-distuv.UnitNormal.Quantile(0.025/float64(len(y))), 3)
	for i, z := range d.Z {
		if math.Abs(z) > threshold {
			d.Outliers = append(d.Outliers, Outlier{Row: rows[i], Y: y[i], Mean: d.Mean[i], Z: z})
		}
	}
	slices.SortStableFunc(d.Outliers, func(a, b Outlier) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
	d.Outliers = d.Outliers[:min(len(d.Outliers), mostOutliers)]
	return d, overflow(d.VarY)
}

// relevance measures how far the mean moves at training rows when one input takes its value from another row.
// That is the input's total effect, interactions included, and it suits any kernel and type of input.
func (m *Model) relevance(ctx context.Context) ([]Relevance, error) {
	rng, rows, donors := rand.New(rand.NewPCG(3, 3)), make([]int, relevanceRows), make([]int, relevanceRows)
	for i := range rows {
		rows[i], donors[i] = rng.IntN(m.data.Len()), rng.IntN(m.data.Len())
	}
	base, err := m.posterior.Predict(ctx, m.data.X.Pick(rows), gp.Want{})
	if err != nil {
		return nil, err
	}
	effects := make([]float64, m.data.X.Width)
	for input := range effects {
		x := m.data.X.Pick(rows)
		for i, donor := range donors {
			x.Row(i)[input] = m.data.X.Row(donor)[input]
		}
		moved, err := m.posterior.Predict(ctx, x, gp.Want{})
		if err != nil {
			return nil, err
		}
		effects[input] = math.Pow(floats.Distance(moved.Mean, base.Mean, 2), 2)
	}
	relevance, total := make([]Relevance, len(effects)), cmp.Or(floats.Sum(effects), 1)
	for i, effect := range effects {
		relevance[i] = Relevance{Input: m.data.Inputs[i].Name, Share: effect / total}
	}
	return relevance, overflow(effects)
}
