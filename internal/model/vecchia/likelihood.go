// Package vecchia approximates a GP by conditioning each row on its neighbours alone. It suits rough
// or dense data. With as many neighbours as rows it is the exact GP.
package vecchia

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Likelihood is a product of exact likelihoods of groups of rows, each given its neighbours. It is not safe for concurrent use.
type Likelihood struct {
	data    gp.Data
	groups  []group
	workers []worker

	kernel      *kernel.Kernel
	noise       float64
	mean        float64
	precision   float64 // of an estimated mean
	learnedMean bool
}

type worker struct {
	*exact.Likelihood
	rows gp.Data
}

// NewLikelihood returns the likelihood of a batch of the rows: up to perLevel at each doubling of their density, so that
// every scale has a say. The neighbours are those that k finds. The mean is fixed or, if it is nil, at its best value.
func NewLikelihood(ctx context.Context, k *kernel.Kernel, data gp.Data, mean *float64, neighbors, perLevel int) (*Likelihood, error) {
	groups, err := plan(ctx, k.Spaces(), data.X, neighbors, perLevel)
	l := &Likelihood{data: data, groups: groups, mean: data.Y[0], learnedMean: mean == nil}
	if mean != nil {
		l.mean = *mean
	}
	return l, err
}

// pick sets dst to some rows of data, reusing its memory.
func pick(dst *gp.Data, data gp.Data, rows []int32) {
	dst.Inputs, dst.X, dst.Y = data.Inputs, gp.Rows{Width: data.X.Width, Values: dst.X.Values[:0]}, dst.Y[:0]
	if dst.Noise = dst.Noise[:0]; data.Noise == nil {
		dst.Noise = nil
	}
	for _, row := range rows {
		dst.X.Values, dst.Y = append(dst.X.Values, data.X.Row(int(row))...), append(dst.Y, data.Y[row])
		if data.Noise != nil {
			dst.Noise = append(dst.Noise, data.Noise[row])
		}
	}
}

// each evaluates every group and hands it to visit, one group to a thread.
func (l *Likelihood) each(ctx context.Context, visit func(ctx context.Context, i int, part *exact.Likelihood, evidence gp.Evidence) error) error {
	for len(l.workers) < linalg.Workers(ctx) {
		l.workers = append(l.workers, worker{Likelihood: exact.NewLikelihood(gp.Data{}, nil)})
	}
	alone := linalg.WithWorkers(ctx, 1)
	return linalg.Parallel(ctx, len(l.groups), func(worker, i int) error {
		w := &l.workers[worker]
		pick(&w.rows, l.data, l.groups[i].rows)
		w.Given(w.rows, l.groups[i].given, l.mean)
		evidence, err := w.Evaluate(alone, l.kernel, l.noise)
		if err != nil {
			return err
		}
		return visit(alone, i, w.Likelihood, evidence)
	})
}

// Evaluate returns the evidence for a kernel and noise, in O(neighbours²) a row. It may fail with linalg.ErrNotPositive.
func (l *Likelihood) Evaluate(ctx context.Context, k *kernel.Kernel, noise float64) (gp.Evidence, error) {
	return l.evaluate(ctx, k, noise, 0)
}

// evaluate is Evaluate where earlier rows have given the mean, with some precision.
func (l *Likelihood) evaluate(ctx context.Context, k *kernel.Kernel, noise, precision float64) (total gp.Evidence, err error) {
	l.kernel, l.noise = k, noise
	parts, pulls, precisions := make([]gp.Evidence, len(l.groups)), make([]float64, len(l.groups)), make([]float64, len(l.groups))
	err = l.each(ctx, func(_ context.Context, i int, part *exact.Likelihood, evidence gp.Evidence) error {
		if parts[i] = evidence; l.learnedMean {
			pulls[i], precisions[i] = part.MeanSlope()
		}
		return nil
	})
	if err != nil {
		return total, err
	}
	for _, part := range parts {
		total.Rows, total.Quadratic, total.LogDet = total.Rows+part.Rows, total.Quadratic+part.Quadratic, total.LogDet+part.LogDet
	}
	if l.precision = precision + floats.Sum(precisions); l.precision > 0 {
		pull := floats.Sum(pulls)
		l.mean += pull / l.precision
		total.Quadratic = max(total.Quadratic-pull*pull/l.precision, 0)
	}
	return total, nil
}

// Differentiate returns the derivatives at the last successful Evaluate.
func (l *Likelihood) Differentiate(ctx context.Context) (gp.Derivatives, error) {
	parts := make([]gp.Derivatives, len(l.groups))
	err := l.each(ctx, func(ctx context.Context, i int, part *exact.Likelihood, _ gp.Evidence) (err error) {
		parts[i], err = part.Differentiate(ctx)
		return err
	})
	if err != nil {
		return gp.Derivatives{}, err
	}
	for _, part := range parts[1:] {
		floats.Add(parts[0].Complexity, part.Complexity)
		floats.Add(parts[0].Misfit, part.Misfit)
		floats.Add(parts[0].Information.Values, part.Information.Values)
	}
	return parts[0], nil
}
