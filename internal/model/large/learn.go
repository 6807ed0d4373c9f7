package large

import (
	"context"

	"gpserver/internal/model/auto"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/learn"
	"gpserver/internal/model/vecchia"
)

// batch sizes a descent on Vecchia's likelihood. The neighbours depend on the length scales, so each round finds them again.
type batch struct {
	neighbors, perLevel int
	rounds              []int // of so many evaluations
}

var (
	quick    = batch{72, 1000, []int{5, 12}}
	thorough = batch{192, 5000, []int{20}}
)

const (
	// learningRows is the most rows that hyperparameters are learned on.
	learningRows = 120_000
	// usualWork is that of a kernel of a term or two on a few inputs. Costlier ones get smaller batches.
	usualWork = 250
)

// learning is one call of Learn.
type learning struct {
	*Chooser
	rows gp.Data
}

// scored is an estimate with its outcome on the held-out rows.
type scored struct {
	learn.Estimate
	outcome
}

// verdict says whether a rival takes the place of the best so far.
type verdict func(rival, best outcome) bool

func clearlyBetter(rival, best outcome) bool { return rival.loss < best.loss-worthwhile }

func noWorse(rival, best outcome) bool { return rival.loss <= best.loss+worthwhile/2 }

// noWorseButForLuck favours a cautious rival where only the blocks, which are few, speak against it.
func noWorseButForLuck(rival, best outcome) bool {
	return rival.loss < best.loss+luck && rival.random < best.random+3*worthwhile
}

// Learn takes an estimate from a few rows on to all of them. If the kernel is open, it may change it.
func (c *Chooser) Learn(ctx context.Context, start learn.Estimate, open bool) (learn.Estimate, error) {
	if start.Learner.Count() == 0 || learn.IsConstant(c.data.Y) {
		return start, nil
	}
	l := learning{c, start.Learner.Subset(learningRows)}
	if c.data.Len() >= fewestRows {
		start = start.Revived()
	}
	if c.neighbors == nil {
		best, err := l.climb(ctx, start, open, l.byPoints)
		return best.Estimate, err
	}
	if c.data.Len() < fewestRows {
		return l.byNeighbors(ctx, start, batch{c.neighbors[0], fewestRows, thorough.rounds})
	}
	best, err := l.climb(ctx, start, open, func(ctx context.Context, from learn.Estimate) (learn.Estimate, error) {
		return l.byNeighbors(ctx, from, quick)
	})
	if err != nil {
		return learn.Estimate{}, err
	}
	polished, err := l.byNeighbors(ctx, best.Revived(), thorough)
	if err != nil {
		return polished, err
	}
	if best, err = l.better(ctx, best, polished, c.first(), noWorse); err != nil || c.points == nil {
		return best.Estimate, err
	}
	return l.tryPoints(ctx, best)
}

type descent func(context.Context, learn.Estimate) (learn.Estimate, error)

// climb descends from start, and then makes each change to the kernel for as long as it wins.
func (l learning) climb(ctx context.Context, start learn.Estimate, open bool, descend descent) (scored, error) {
	first, err := descend(ctx, start)
	if err != nil || l.data.Len() < fewestRows {
		return scored{Estimate: first}, err
	}
	best, err := l.better(ctx, scored{first, hopeless}, first, l.first(), noWorse)
	repeat := func(change auto.Change, wins verdict) (changed bool) {
		for step := 0; step < 3 && open && err == nil; step++ {
			next, applies := change(best.Estimate)
			if !applies {
				break
			}
			before := best.Kernel
			if next, err = descend(ctx, next); err == nil {
				best, err = l.better(ctx, best, next, l.first(), wins)
			}
			if best.Kernel == before {
				break
			}
			changed = true
		}
		return changed
	}
	if !repeat(auto.Smoother(-1), clearlyBetter) {
		repeat(auto.Smoother(1), clearlyBetter)
	}
	repeat(auto.Split(), clearlyBetter)
	repeat(auto.RoughBackground(), noWorseButForLuck)
	return best, err
}

// better tries a rival by a method, and returns the winner.
func (l learning) better(ctx context.Context, best scored, rival learn.Estimate, method Method, wins verdict) (scored, error) {
	o, err := l.try(ctx, rival.Kernel, rival.Noise, method)
	if wins(o, best.outcome) {
		return scored{rival, o}, err
	}
	return best, err
}

// tryPoints learns on the bound too, if inducing points come near the best so far.
func (l learning) tryPoints(ctx context.Context, best scored) (learn.Estimate, error) {
	method := Method{Inducing, l.points[0]}
	o, err := l.try(ctx, best.Kernel, best.Noise, method)
	if err != nil || o.loss > best.loss+within {
		return best.Estimate, err
	}
	rival, err := l.byPoints(ctx, best.Estimate)
	if err == nil {
		best.loss = min(best.loss, o.loss)
		best, err = l.better(ctx, best, rival, method, noWorse)
	}
	return best.Estimate, err
}

// effort stops a descent on so many rows where a step gains a negligible amount for each.
func effort(rows, evaluations int) learn.Effort {
	return learn.Effort{Tolerance: max(1e-3, 1e-4*float64(rows)), Evaluations: evaluations}
}

// byNeighbors descends on Vecchia's likelihood.
func (l learning) byNeighbors(ctx context.Context, e learn.Estimate, size batch) (learn.Estimate, error) {
	size.perLevel = int(float64(size.perLevel) * max(min(usualWork/e.Kernel.Work(), 1), 0.2))
	for _, evaluations := range size.rounds {
		likelihood, err := vecchia.NewLikelihood(ctx, e.Kernel, l.rows, l.mean, size.neighbors, size.perLevel)
		if err != nil {
			return e, err
		}
		if e, err = e.Learner.Descend(ctx, likelihood, e, effort(min(l.rows.Len(), 4*size.perLevel), evaluations)); err != nil {
			return e, err
		}
	}
	return e, nil
}

// byPoints descends on the bound, with as many rows as the number of points that the kernel needs allows.
func (l learning) byPoints(ctx context.Context, e learn.Estimate) (learn.Estimate, error) {
	const slight, work, fewest = 1e-2, 6e9, 5000
	assumed := gp.Assumptions{Noise: e.Noise, Mean: l.mean}
	points, err := inducing.Select(ctx, e.Kernel, l.rows, assumed, l.points[0], slight)
	if err != nil {
		return e, err
	}
	size := min(2*len(points)+48, l.points[0])
	rows := l.rows.Pick(gp.SampleRows(l.rows.Len(), max(int(work/(float64(size)*(float64(size)+2*e.Kernel.Work()))), fewest)))
	if points, err = inducing.Select(ctx, e.Kernel, rows, assumed, size, negligible); err != nil {
		return e, err
	}
	e, err = e.Learner.Descend(ctx, inducing.NewLikelihood(rows, l.mean, points), e, effort(rows.Len(), 10))
	return e, err
}
