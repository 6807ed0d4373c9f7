package exact

import (
	"context"
	"errors"
	"slices"
	"sync"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Posterior is the exact gp.Posterior. It holds half an n×n matrix.
type Posterior struct {
	system
	// alpha costs a pass over the factor that variances and appends do not need, so it waits until it is asked for.
	alpha func() []float64
}

func newPosterior(s system) *Posterior {
	p := &Posterior{system: s}
	p.alpha = sync.OnceValue(func() []float64 { return p.unwhiten(p.residual) })
	return p
}

// Condition returns the posterior given data, in n³/3 flops. It fails with linalg.ErrNotPositive if no jitter helps.
func Condition(ctx context.Context, k *kernel.Kernel, data gp.Data, assumed gp.Assumptions) (*Posterior, error) {
	p := newPosterior(system{kernel: k, data: data, assumed: assumed, factor: new(linalg.Factor)})
	return p, linalg.WithJitter(data.Len(), k.Level(), assumed.Jitter, func(jitter float64) error {
		p.assumed.Jitter = jitter
		return p.solve(ctx)
	})
}

// Extend implements gp.Posterior in O(n²) a row, sharing the factor, unless the new rows call for more jitter.
func (p *Posterior) Extend(ctx context.Context, all gp.Data) (gp.Posterior, error) {
	kept := p.data.Len() / lanes * lanes
	q := newPosterior(system{kernel: p.kernel, data: all, assumed: p.assumed, mean: p.mean, residual: slices.Clone(p.residual[:kept])})
	if p.assumed.Mean == nil {
		q.ones = slices.Clone(p.ones[:kept])
	}
	q.kernel.Place(&q.points, all.X)
	var err error
	switch q.factor, err = p.factor.Extend(ctx, all.Len(), linalg.PivotTolerance, q.fill); {
	case errors.Is(err, linalg.ErrNotPositive):
		return Condition(ctx, p.kernel, all, p.assumed)
	case err != nil:
		return nil, err
	}
	q.whiten()
	return q, nil
}

// Summary implements gp.Posterior.
func (p *Posterior) Summary() gp.Summary {
	return gp.Summary{NLML: p.evidence().NLML(1), Mean: p.mean, Jitter: p.assumed.Jitter}
}

// Bytes implements gp.Posterior.
func (p *Posterior) Bytes() int64 {
	n := p.data.Len()
	return linalg.FactorBytes(n) + p.kernel.PointBytes(n) + 4*8*int64(len(p.residual))
}

// LeaveOneOut implements gp.Posterior in closed form, in n³/3 flops and half a matrix. With P = K⁻¹, less
// the part that an estimated mean takes, row i has the mean yᵢ − αᵢ/Pᵢᵢ and the variance 1/Pᵢᵢ.
func (p *Posterior) LeaveOneOut(ctx context.Context) (gp.LeftOut, error) {
	var inverse linalg.Inverse
	if err := inverse.Invert(ctx, p.factor); err != nil {
		return gp.LeftOut{}, err
	}
	precisions := inverse.Diagonal()
	if p.assumed.Mean == nil {
		for i, weight := range p.unwhiten(p.ones)[:len(precisions)] {
			precisions[i] -= weight * weight / p.precision
		}
	}
	out := gp.LeftOut{Mean: make([]float64, len(precisions)), Variance: make([]float64, len(precisions))}
	for i, precision := range precisions {
		out.Mean[i], out.Variance[i] = p.data.Y[i]-p.alpha()[i]/precision, 1/precision
	}
	return out, nil
}
