package learn

import (
	"cmp"
	"context"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
)

// sideBySide is the most rows at which descents are better run one to a thread than each on all threads.
const sideBySide = 500

// Round is work on the exact likelihood of some of a task's rows, by any of its learners.
type Round struct {
	task        Task
	data        gp.Data
	likelihoods []Likelihood // one for each worker
}

// On returns a round on the given rows.
func (t Task) On(ctx context.Context, data gp.Data) *Round {
	return &Round{task: t, data: data, likelihoods: make([]Likelihood, linalg.Workers(ctx))}
}

func (r *Round) likelihood(worker int) Likelihood {
	if r.likelihoods[worker] == nil {
		r.likelihoods[worker] = exact.NewLikelihood(r.data, r.task.Mean)
	}
	return r.likelihoods[worker]
}

// Score evaluates each estimate, and returns them with the best first.
func (r *Round) Score(ctx context.Context, field []Estimate) ([]Estimate, error) {
	return r.Descend(ctx, field, Effort{Evaluations: 1})
}

// Descend returns the result of a descent from each estimate, the best first.
func (r *Round) Descend(ctx context.Context, field []Estimate, effort Effort) ([]Estimate, error) {
	outer, inner := linalg.WithWorkers(ctx, 1), ctx
	if r.data.Len() <= sideBySide && len(field) > 1 {
		outer, inner = inner, outer
	}
	effort.subset = r.data.Len() < r.task.Data.Len()
	results := make([]Estimate, len(field))
	err := linalg.Parallel(outer, len(field), func(worker, i int) (err error) {
		results[i], err = field[i].Learner.Descend(inner, r.likelihood(worker), field[i], effort)
		return err
	})
	slices.SortStableFunc(results, func(a, b Estimate) int { return cmp.Compare(a.Objective, b.Objective) })
	return results, err
}
