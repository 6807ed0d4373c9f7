package inducing

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Likelihood evaluates the bound on one data set, with the same rows as points each time. It is not safe for concurrent use.
type Likelihood struct{ p Posterior }

// NewLikelihood returns the bound for data, with the mean fixed or, if it is nil, at its best value.
func NewLikelihood(data gp.Data, mean *float64, rows []int) *Likelihood {
	return &Likelihood{Posterior{data: data, assumed: gp.Assumptions{Mean: mean}, rows: rows}}
}

// Evaluate returns the evidence for a kernel and noise, in 2m² flops a row. It may fail with linalg.ErrNotPositive.
func (l *Likelihood) Evaluate(ctx context.Context, k *kernel.Kernel, noise float64) (gp.Evidence, error) {
	l.p.assumed.Noise = noise
	err := l.p.solve(ctx, k)
	return l.p.evidence, err
}

// contraction holds sums over blocks of each ∂k(X, Z), with a row for each parameter. With α = K⁻¹(y − mean),
// and a the weights of the points in the mean, the vector t = ∂k(X, Z)·a is the part of ∂K·α that is as long as the data.
type contraction struct {
	traces  gp.Rows   // of the products with the weights, lane by lane
	pulls   gp.Rows   // ∂k(Z, X)·α
	overlap gp.Rows   // V·D⁻¹·t
	gram    gp.Rows   // tᵀ·D⁻¹·t′
	noise   []float64 // Σ σ²α², and Σ σ²/D

	t       gp.Rows // for one panel
	weights [][]float64
}

func newContraction(parameters, size int) *contraction {
	return &contraction{
		traces: gp.NewRows(parameters, lanes), pulls: gp.NewRows(parameters, size), overlap: gp.NewRows(parameters, size),
		gram: gp.NewRows(parameters, parameters), noise: make([]float64, 2), t: gp.NewRows(parameters, lanes), weights: linalg.NewPanels(linalg.MaxGroup, size),
	}
}

func (c *contraction) sums() [][]float64 {
	return [][]float64{c.traces.Values, c.pulls.Values, c.overlap.Values, c.gram.Values, c.noise}
}

// differentiation is one call of Differentiate.
type differentiation struct {
	*Posterior
	weights
	a []float64
}

// Differentiate returns the derivatives at the last successful Evaluate, in 3m² flops a row.
func (l *Likelihood) Differentiate(ctx context.Context) (gp.Derivatives, error) {
	d, err := differentiation{Posterior: &l.p, a: slices.Clone(l.p.basis.Residual)}, error(nil)
	d.basis.Factor.SolveVecsT(d.a)
	if d.weights, err = l.p.weigh(ctx); err != nil {
		return gp.Derivatives{}, err
	}
	count := len(d.basis.Kernel.Learned()) + 1
	total, parts := newContraction(count, len(d.a)), make([]*contraction, linalg.Workers(ctx))
	err = d.inChunks(ctx, 0, func(worker int, c *chunk, first int) {
		if parts[worker] == nil {
			parts[worker] = newContraction(count, len(d.a))
		}
		d.addRows(parts[worker], c, first)
	}, func(worker int) {
		for i, sum := range parts[worker].sums() {
			floats.Add(total.sums()[i], sum)
			clear(sum)
		}
	})
	return d.combine(total, d.ofPoints(count)), err
}

// contract adds the blocks between a panel of rows and the points, and leaves their t in c.
func (d *differentiation) contract(c *contraction, s *kernel.Scratch, panel, weights, alpha []float64) {
	clear(c.t.Values)
	var j int
	emit := func(p int, block []float64) {
		linalg.LaneDots(c.traces.Row(p), block, weights[j*tile:])
		linalg.MulVecT(c.pulls.Row(p)[j*lanes:], block, alpha, 1)
		linalg.MulVec(c.t.Row(p), block, d.a[j*lanes:], 1)
	}
	for points := &d.basis.Points; j < points.Panels(); j++ {
		d.basis.Kernel.Derivatives(s, points.Used(j), panel, points.Panel(j), emit)
	}
}

// addRows adds a chunk of training rows.
func (d *differentiation) addRows(c *contraction, rows *chunk, first int) {
	for _, panel := range c.weights {
		clear(panel)
	}
	linalg.MulPanels(c.weights[:len(rows.v)], rows.v, d.cross, -1)
	precisions, alpha, scaled, diagonal := make([]float64, lanes), make([]float64, lanes), make([]float64, lanes), make([]float64, tile)
	for i, v := range rows.v {
		clear(precisions)
		clear(alpha)
		for l := range rows.points.Used(i) {
			row := first + i*lanes + l
			precisions[l], alpha[l] = 1/noise(d.data, d.assumed, row), d.data.Y[row]-d.basis.Mean
			diagonal[l*lanes+l] = precisions[l] / 2
		}
		linalg.MulVec(alpha, v, d.basis.Residual, -1)
		floats.Mul(alpha, precisions)
		for column := range slices.Chunk(c.weights[i], lanes) {
			linalg.Mul(column, column, precisions)
		}
		panel := rows.points.Panel(i)
		d.contract(c, &rows.Scratch, panel, c.weights[i], alpha)
		d.basis.Kernel.Derivatives(&rows.Scratch, rows.points.Used(i), panel, panel, func(p int, block []float64) {
			linalg.LaneDots(c.traces.Row(p), block, diagonal)
		})
		floats.ScaleTo(c.t.Row(c.t.Len()-1), d.assumed.Noise, alpha)
		floats.AddScaled(c.noise, d.assumed.Noise, []float64{floats.Dot(alpha, alpha), floats.Sum(precisions)})
		for p := range c.t.Len() {
			linalg.Mul(scaled, c.t.Row(p), precisions)
			linalg.MulVecT(c.overlap.Row(p), v, scaled, 1)
			linalg.MulVecT(c.gram.Row(p), c.t.Values, scaled, 1)
		}
	}
}

// ofPoints contracts the points' own covariance, nugget included, as rows whose α is −a.
func (d *differentiation) ofPoints(count int) *contraction {
	k, c, alpha := d.basis.Kernel, newContraction(count, len(d.a)), floats.ScaleTo(make([]float64, len(d.a)), -1, d.a)
	var s kernel.Scratch
	for i, weights := range d.own {
		d.contract(c, &s, d.basis.Points.Panel(i), weights, alpha[i*lanes:])
	}
	for p, share := range k.Shares() {
		c.traces.Row(p)[0] += share * nugget * k.Level() * trace(d.own)
		floats.AddScaled(c.pulls.Row(p), share*nugget*k.Level(), alpha)
	}
	return c
}

// combine finishes the derivatives. With s = L⁻¹·pulls, ∂K·α is t + Vᵀ·s, and the average information
// is ½(tᵀ·D⁻¹·t′ + s·s′ − hᵀ·B⁻¹·h′) with h = V·D⁻¹·t − s.
func (d *differentiation) combine(rows, points *contraction) gp.Derivatives {
	count := rows.t.Len()
	out := gp.Derivatives{Complexity: make([]float64, count), Misfit: make([]float64, count), Information: gp.NewRows(count, count)}
	for p := range count {
		s, h := rows.pulls.Row(p), rows.overlap.Row(p)
		out.Complexity[p] = floats.Sum(rows.traces.Row(p)) + floats.Sum(points.traces.Row(p))
		out.Misfit[p] = -floats.Dot(d.a, s) - floats.Dot(d.a, points.pulls.Row(p))/2
		floats.Add(s, points.pulls.Row(p))
		d.basis.Factor.SolveVecs(s)
		floats.Sub(h, s)
		d.basis.Doubt.SolveVecs(h)
		for q := range p + 1 {
			value := (rows.gram.Row(p)[q] + floats.Dot(s, rows.pulls.Row(q)) - floats.Dot(h, rows.overlap.Row(q))) / 2
			out.Information.Row(p)[q], out.Information.Row(q)[p] = value, value
		}
	}
	// Rows with noise of their own leave only a floor to be differentiated, for which its average share will do.
	n := float64(d.data.Len())
	out.Complexity[count-1] = rows.noise[1] / n * ((n-d.freedom)/2 - d.evidence.Slack)
	out.Misfit[count-1] = -rows.noise[0] / 2
	return out
}
