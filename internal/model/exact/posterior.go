package exact

import (
	"context"
	"errors"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Posterior is the exact gp.Posterior. It holds half an n×n matrix.
type Posterior struct {
	system
	Predictor
}

func newPosterior(s system) *Posterior {
	p := &Posterior{system: s}
	p.Predictor = NewPredictor(&p.Basis)
	return p
}

// Condition returns the posterior given data, in n³/3 flops. It fails with linalg.ErrNotPositive if no jitter helps.
func Condition(ctx context.Context, k *kernel.Kernel, data gp.Data, assumed gp.Assumptions) (*Posterior, error) {
	p := new(Posterior)
	return p, p.Recondition(ctx, k, data, assumed)
}

// Recondition is Condition in the memory of p, which may be the zero value and must not be shared.
func (p *Posterior) Recondition(ctx context.Context, k *kernel.Kernel, data gp.Data, assumed gp.Assumptions) error {
	p.Kernel, p.data, p.assumed, p.Predictor = k, data, assumed, NewPredictor(&p.Basis)
	if p.Factor == nil {
		p.Factor = new(linalg.Factor)
	}
	return linalg.WithJitter(data.Len(), k.Level(), assumed.Jitter, func(jitter float64) error {
		p.assumed.Jitter = jitter
		return p.solve(ctx)
	})
}

// Extend implements gp.Posterior in O(n²) a row, sharing the factor, unless the new rows call for more jitter.
func (p *Posterior) Extend(ctx context.Context, all gp.Data) (gp.Posterior, error) {
	kept := p.data.Len() / lanes * lanes
	q := newPosterior(system{Basis: Basis{Kernel: p.Kernel, Mean: p.Mean, Residual: slices.Clone(p.Residual[:kept])}, data: all, assumed: p.assumed})
	if p.Precision > 0 {
		q.Ones = slices.Clone(p.Ones[:kept])
	}
	q.Kernel.Place(&q.Points, all.X)
	var err error
	switch q.Factor, err = p.Factor.Extend(ctx, all.Len(), linalg.PivotTolerance, q.fill); {
	case errors.Is(err, linalg.ErrNotPositive):
		return Condition(ctx, p.Kernel, all, p.assumed)
	case err != nil:
		return nil, err
	}
	q.whiten()
	return q, nil
}

// Summary implements gp.Posterior.
func (p *Posterior) Summary() gp.Summary {
	return gp.Summary{NLML: p.evidence(0).NLML(1), Mean: p.Mean, MeanVariance: p.MeanVariance(), Jitter: p.assumed.Jitter}
}

// Bytes implements gp.Posterior.
func (p *Posterior) Bytes() int64 {
	n := p.data.Len()
	return linalg.FactorBytes(n) + p.Kernel.PointBytes(n) + 4*8*int64(len(p.Residual))
}

// LeaveOneOut implements gp.Posterior in closed form, in n³/3 flops and half a matrix. With P = K⁻¹, less
// the part that an estimated mean takes, row i has the mean yᵢ − αᵢ/Pᵢᵢ and the variance 1/Pᵢᵢ.
func (p *Posterior) LeaveOneOut(ctx context.Context) (gp.LeftOut, error) {
	var inverse linalg.Inverse
	if err := inverse.Invert(ctx, p.Factor); err != nil {
		return gp.LeftOut{}, err
	}
	precisions := inverse.Diagonal()
	if p.Precision > 0 {
		for i, weight := range p.unwhiten(p.Ones)[:len(precisions)] {
			precisions[i] -= weight * weight / p.Precision
		}
	}
	out := gp.LeftOut{Mean: make([]float64, len(precisions)), Variance: make([]float64, len(precisions))}
	for i, precision := range precisions {
		out.Mean[i], out.Variance[i] = p.data.Y[i]-p.alpha()[i]/precision, 1/precision
	}
	return out, nil
}
