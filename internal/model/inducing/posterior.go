// Package inducing approximates a GP through its values at a few of the training rows, by Titsias's collapsed
// bound. It suits smooth, noisy data. With every row as an inducing point it is the exact GP.
//
// With L·Lᵀ the covariance of the m points, V = L⁻¹·k(Z, X) and D the noise, the data are modelled with the
// covariance VᵀV + D. All that is needed of them are sums over the rows, chiefly B = I + V·D⁻¹·Vᵀ.
package inducing

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Posterior is a gp.Posterior that holds three halves of an m×m matrix, however many rows it is given.
type Posterior struct {
	exact.Predictor
	basis    exact.Basis // Residual is B⁻¹·V·D⁻¹·(y − mean), Ones is B⁻¹·V·D⁻¹·1, and Doubt factorises B
	data     gp.Data
	assumed  gp.Assumptions
	rows     []int
	sums     *sums
	evidence gp.Evidence
}

// Condition returns the posterior given data, with the listed rows as its points, in 2m² flops a row.
// It fails with linalg.ErrNotPositive if no jitter helps.
func Condition(ctx context.Context, k *kernel.Kernel, data gp.Data, assumed gp.Assumptions, rows []int) (*Posterior, error) {
	p := &Posterior{data: data, assumed: assumed, rows: rows}
	return p, linalg.WithJitter(len(rows), k.Level(), assumed.Jitter, func(jitter float64) error {
		p.assumed.Jitter = jitter
		return p.solve(ctx, k)
	})
}

// nugget is the multiple of the kernel's level that the points' own covariance gets on its diagonal.
// The points are then noisy values of the function, for which the bound holds as well.
const nugget = 5e-11

// pointCovariance places the rows of z, and returns the fill of their covariance.
func pointCovariance(k *kernel.Kernel, points *kernel.Points, z gp.Rows) linalg.Fill {
	k.Place(points, z)
	return func(_, i int, dst []float64) {
		k.Panel(new(kernel.Scratch), dst, points.Panel(i), points)
		for l := range lanes {
			dst[i*tile+l*lanes+l] += nugget * k.Level()
		}
	}
}

// solve conditions on all the rows.
func (p *Posterior) solve(ctx context.Context, k *kernel.Kernel) error {
	p.basis = exact.Basis{Kernel: k, Factor: new(linalg.Factor)}
	if err := p.basis.Factor.Factorize(ctx, len(p.rows), linalg.PivotTolerance, pointCovariance(k, &p.basis.Points, p.data.X.Pick(p.rows))); err != nil {
		return err
	}
	p.sums = newSums(len(p.rows))
	return p.absorb(ctx, 0)
}

// absorb adds the rows from the given one on to the sums, and derives the rest from those.
func (p *Posterior) absorb(ctx context.Context, from int) error {
	if err := p.stream(ctx, from); err != nil {
		return err
	}
	s, b := p.sums, &p.basis
	b.Doubt = new(linalg.Factor)
	err := b.Doubt.Factorize(ctx, len(p.rows), linalg.PivotTolerance, func(_, i int, dst []float64) {
		copy(dst, s.gram[i])
		for l := range lanes {
			dst[i*tile+l*lanes+l]++
		}
	})
	if err != nil {
		return err
	}
	b.Mean, b.Residual, b.Ones = p.centre(), slices.Clone(s.y), slices.Clone(s.ones)
	b.Doubt.SolveVecs(b.Residual, b.Ones)
	quadratic := s.scalars[squares] - floats.Dot(b.Residual, b.Residual)
	if p.assumed.Mean == nil {
		pull := s.scalars[plain] - floats.Dot(b.Ones, b.Residual)
		b.Precision = max(s.scalars[weight]-floats.Dot(b.Ones, b.Ones), rounding*s.scalars[weight])
		b.Mean += pull / b.Precision
		floats.AddScaled(b.Residual, -pull/b.Precision, b.Ones)
		quadratic -= pull * pull / b.Precision
	}
	b.Doubt.SolveVecsT(b.Residual, b.Ones)
	p.evidence = gp.Evidence{Rows: p.data.Len(), Quadratic: max(quadratic, 0), LogDet: s.scalars[logNoise] + b.Doubt.LogDet(), Slack: s.scalars[missed] / 2}
	p.Predictor = exact.NewPredictor(b)
	return nil
}

// rounding is the relative size under which a difference of sums is only their error.
const rounding = 1e-15

// centre is subtracted from y before it is summed, so that a large offset costs no precision.
func (p *Posterior) centre() float64 {
	if p.assumed.Mean != nil {
		return *p.assumed.Mean
	}
	return p.data.Y[0]
}

// noise returns the variance of a row's noise.
func noise(data gp.Data, assumed gp.Assumptions, row int) float64 {
	if data.Noise != nil {
		return assumed.Noise + assumed.Jitter + data.Noise[row]
	}
	return assumed.Noise + assumed.Jitter
}

// Extend implements gp.Posterior with the same points, in 2m² flops a new row and m³/3 more.
func (p *Posterior) Extend(ctx context.Context, all gp.Data) (gp.Posterior, error) {
	q := &Posterior{basis: p.basis, data: all, assumed: p.assumed, rows: p.rows, sums: newSums(len(p.rows))}
	q.sums.add(p.sums)
	err := q.absorb(ctx, p.data.Len())
	if errors.Is(err, linalg.ErrNotPositive) {
		return Condition(ctx, p.basis.Kernel, all, p.assumed, p.rows)
	}
	return q, err
}

// Summary implements gp.Posterior. The NLML is an upper bound.
func (p *Posterior) Summary() gp.Summary {
	return gp.Summary{NLML: p.evidence.NLML(1), Mean: p.basis.Mean, MeanVariance: p.basis.MeanVariance(), Jitter: p.assumed.Jitter}
}

// Missed returns the average variance that the points leave unexplained at a training row, as a multiple of its noise.
func (p *Posterior) Missed() float64 { return p.sums.scalars[missed] / float64(p.data.Len()) }

// Bytes implements gp.Posterior.
func (p *Posterior) Bytes() int64 {
	return 3*linalg.FactorBytes(len(p.rows)) + p.basis.Kernel.PointBytes(len(p.rows)) + 6*8*int64(len(p.sums.y))
}

// LeaveOneOut implements gp.Posterior on a sample of the rows. Where the points' values have the variance h·D at
// a row with the noise D, leaving it out divides its residual and its noise by 1 − h.
func (p *Posterior) LeaveOneOut(ctx context.Context) (gp.LeftOut, error) {
	out, rows := gp.SampleLeftOut(p.data.Len())
	certain := p.basis
	certain.Doubt, certain.Precision = nil, 0
	x := p.data.X.Pick(rows)
	whole, wholeErr := p.Predict(ctx, x, gp.Want{Variance: true})
	rest, restErr := exact.NewPredictor(&certain).Predict(ctx, x, gp.Want{Variance: true})
	for i, row := range rows {
		y, own := p.data.Y[row], noise(p.data, p.assumed, row)
		kept := math.Max(1-(whole.Variance[i]-rest.Variance[i])/own, rounding)
		out.Mean[i], out.Variance[i] = y-(y-whole.Mean[i])/kept, own/kept+rest.Variance[i]
	}
	return out, errors.Join(wholeErr, restErr)
}
