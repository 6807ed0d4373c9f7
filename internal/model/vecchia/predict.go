package vecchia

import (
	"context"
	"math"
	"slices"
	"sync"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
)

// local is one goroutine's exact GP on some rows.
type local struct {
	gathering
	exact.Posterior
	data gp.Data
}

var locals = sync.Pool{New: func() any { return new(local) }}

// condition makes l the posterior given the rows that it has gathered.
func (p *Posterior) condition(ctx context.Context, l *local) error {
	pick(&l.data, p.data, l.rows)
	assumed := gp.Assumptions{Noise: p.noise, Mean: &p.summary.Mean, MeanVariance: p.summary.MeanVariance, Jitter: p.summary.Jitter}
	return l.Recondition(ctx, p.kernel, l.data, assumed)
}

// eachLocal runs so many tasks, one to a thread.
func eachLocal(ctx context.Context, tasks int, visit func(ctx context.Context, i int, l *local) error) error {
	alone := linalg.WithWorkers(ctx, 1)
	return linalg.Parallel(ctx, tasks, func(_, i int) error {
		l := locals.Get().(*local)
		defer locals.Put(l)
		return visit(alone, i, l)
	})
}

// Predict implements gp.Posterior, in O(neighbours³) a row. A row's moments never depend on the other rows of x.
func (p *Posterior) Predict(ctx context.Context, x gp.Rows, want gp.Want) (gp.Moments, error) {
	pointwise := want
	pointwise.Variance, pointwise.Covariance = want.Variance || want.Covariance, false
	out, neighbors := gp.NewMoments(x, pointwise), make([][]int32, x.Len())
	err := eachLocal(ctx, x.Len(), func(ctx context.Context, i int, l *local) error {
		if p.index.gather(&l.gathering, x.Row(i), p.neighbors); want.Covariance {
			neighbors[i] = slices.Clone(l.rows)
		}
		if err := p.condition(ctx, l); err != nil {
			return err
		}
		own, err := l.Predict(ctx, x.Slice(i, i+1), pointwise)
		out.Put(i, own)
		return err
	})
	if err == nil && want.Covariance {
		out.Covariance, err = p.covariance(ctx, x, neighbors, out.Variance, want.Summand)
	}
	return out, err
}

// jointRows returns how many training rows a covariance of so many rows is conditioned on, at most.
func (p *Posterior) jointRows(rows int) int { return min(4000+rows, rows*p.neighbors, p.data.Len()) }

// covariance takes the correlations from one exact GP on the neighbours of all the rows, the nearest of
// each first, and scales them to the rows' own variances. That is positive semi-definite, as the correlations are.
func (p *Posterior) covariance(ctx context.Context, x gp.Rows, neighbors [][]int32, variances []float64, summand int) (gp.Rows, error) {
	var l local
	l.reset(p.data.Len(), nil)
	for rank := range neighbors[0] {
		for _, rows := range neighbors {
			if !l.has(rows[rank]) && len(l.rows) < p.jointRows(x.Len()) {
				l.take(rows[rank])
			}
		}
	}
	if err := p.condition(ctx, &l); err != nil {
		return gp.Rows{}, err
	}
	joint, err := l.Predict(ctx, x, gp.Want{Covariance: true, Summand: summand})
	scales := make([]float64, x.Len())
	for i, variance := range variances {
		if own := joint.Covariance.Row(i)[i]; own > 0 {
			scales[i] = math.Sqrt(variance / own)
		}
	}
	for i, scale := range scales {
		row := joint.Covariance.Row(i)
		for j, other := range scales {
			row[j] *= scale * other
		}
		row[i] = variances[i]
	}
	return joint.Covariance, err
}

// LeaveOneOut implements gp.Posterior on a sample of the rows.
func (p *Posterior) LeaveOneOut(ctx context.Context) (gp.LeftOut, error) {
	out, rows := gp.SampleLeftOut(p.data.Len())
	x := p.data.X.Pick(rows)
	return out, eachLocal(ctx, x.Len(), func(ctx context.Context, i int, l *local) error {
		row := int32(rows[i])
		if p.index.gather(&l.gathering, x.Row(i), p.neighbors+1); !l.has(row) {
			l.take(row)
		}
		if err := p.condition(ctx, l); err != nil {
			return err
		}
		left, err := l.LeaveOneOut(ctx)
		if at := slices.Index(l.rows, row); err == nil {
			out.Mean[i], out.Variance[i] = left.Mean[at], left.Variance[at]
		}
		return err
	})
}
