package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
)

var FirstRows, Growth, FirstRuns, LaterRuns, LastRuns = 96, 3.0, 5, 3, 2
var Loose, Margin = 0.1, 0.1
var Trace func(string, int, []Estimate)

// sideBySide is the most rows at which descents are better run one to a thread than each on all threads.
const sideBySide = 500

// Search finds the best optimum of the exact likelihood that it can. It descends from many starts on a
// few rows, carries the best distinct optima to ever more rows, and polishes the winner on all of them.
func (l *Learner) Search(ctx context.Context) (Estimate, error) {
	if l.Count() == 0 || !l.varies {
		return l.Start(), nil
	}
	field, n := l.starts(), l.Data.Len()
	var r *round
	for stage, size := range l.sizes() {
		r = &round{Learner: l, data: l.Subset(size), likelihoods: make([]Likelihood, linalg.Workers(ctx))}
		runs := LaterRuns
		if stage == 0 {
			runs = FirstRuns
		} else if size == n {
			runs = LastRuns
		}
		var err error
		if len(field) > runs {
			if field, err = r.run(ctx, field, Effort{Evaluations: 1}); err != nil {
				return Estimate{}, err
			}
			field = field[:min(runs, len(field))]
		}
		if size == n && len(field) == 1 {
			break
		}
		if field, err = r.run(ctx, field, Effort{Tolerance: Loose, Evaluations: 40}); err != nil {
			return Estimate{}, err
		}
		if Trace != nil {
			Trace("ran", size, field)
		}
		field = distinct(field, size)
	}
	field, err := r.run(ctx, field[:1], Effort{Tolerance: max(1e-3, 1e-5*float64(n)), Evaluations: 200})
	if err != nil {
		return Estimate{}, err
	}
	return field[0], nil
}

// sizes returns the number of rows in each round.
func (l *Learner) sizes() []int {
	sizes, fewest := []int{l.Data.Len()}, max(FirstRows, 4*l.Count())
	for sizes[0] >= 2*fewest {
		sizes = slices.Insert(sizes, 0, max(int(float64(sizes[0])/Growth), fewest)/linalg.Lanes*linalg.Lanes)
	}
	return sizes
}

// round is the work on one subset.
type round struct {
	*Learner
	data        gp.Data
	likelihoods []Likelihood // one for each worker
}

// run descends from each estimate and returns the results, the best first.
func (r *round) run(ctx context.Context, field []Estimate, effort Effort) ([]Estimate, error) {
	outer, inner := linalg.WithWorkers(ctx, 1), ctx
	if r.data.Len() <= sideBySide && len(field) > 1 {
		outer, inner = inner, outer
	}
	effort.subset = r.data.Len() < r.Data.Len()
	results := make([]Estimate, len(field))
	err := linalg.Parallel(outer, len(field), func(worker, i int) (err error) {
		if r.likelihoods[worker] == nil {
			r.likelihoods[worker] = exact.NewLikelihood(r.data, r.Mean)
		}
		results[i], err = r.Descend(inner, r.likelihoods[worker], field[i], effort)
		return err
	})
	slices.SortStableFunc(results, func(a, b Estimate) int { return cmp.Compare(a.Objective, b.Objective) })
	return results, err
}

// distinct drops, from a sorted field, optima that a better one repeats or leaves far behind.
func distinct(field []Estimate, rows int) []Estimate {
	kept := field[:1]
	for _, e := range field[1:] {
		repeats := func(better Estimate) bool { return e.Objective-better.Objective < 3*Loose }
		if e.Objective-field[0].Objective < 5+Margin*float64(rows) && !math.IsInf(e.Objective, 1) && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, e)
		}
	}
	return kept
}
