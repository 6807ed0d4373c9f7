package exact

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Likelihood evaluates the marginal likelihood of one data set again and again, in one n×n matrix of memory.
// It is not safe for concurrent use.
type Likelihood struct {
	system
	inverse linalg.Inverse
	parts   []*contraction // one for each worker
}

// NewLikelihood returns the likelihood of data, with the mean fixed or, if it is nil, at its best value.
func NewLikelihood(data gp.Data, mean *float64) *Likelihood {
	return &Likelihood{system: system{data: data, assumed: gp.Assumptions{Mean: mean}, factor: new(linalg.Factor)}}
}

// LikelihoodBytes returns the memory that a Likelihood takes with so many rows, parameters and workers.
func LikelihoodBytes(rows, parameters, workers int) int64 {
	vectors := int64((workers+2)*(parameters+lanes)) * int64(linalg.Padded(rows))
	return linalg.FactorBytes(rows) + linalg.InverseBytes(rows, workers) + 8*vectors
}

// Evaluate returns the evidence for a kernel and noise, in n³/3 flops. It may fail with linalg.ErrNotPositive.
func (l *Likelihood) Evaluate(ctx context.Context, k *kernel.Kernel, noise float64) (gp.Evidence, error) {
	l.kernel, l.assumed.Noise = k, noise
	if err := l.solve(ctx); err != nil {
		return gp.Evidence{}, err
	}
	return l.evidence(), nil
}

// contraction holds, for each parameter, sums over some blocks of ∂K: ½·tr(K⁻¹·∂K), and the vector ∂K·α.
type contraction struct {
	workspace
	traces  [][lanes]float64
	vectors [][]float64
}

func (c *contraction) reset(parameters, size int) {
	c.traces, c.vectors = linalg.Resize(c.traces, parameters), c.workspace.vectors(parameters, size)
	clear(c.traces)
}

// Differentiate returns the derivatives at the last successful Evaluate, in 2n³/3 flops.
// Each block of each ∂K is used as it is made, so no parameter needs a matrix.
func (l *Likelihood) Differentiate(ctx context.Context) (gp.Derivatives, error) {
	if err := l.inverse.Invert(ctx, l.factor); err != nil {
		return gp.Derivatives{}, err
	}
	alpha, count := l.unwhiten(l.residual), len(l.kernel.Learned())+1
	for len(l.parts) <= linalg.Workers(ctx) {
		l.parts = append(l.parts, new(contraction))
	}
	total, parts := l.parts[0], l.parts[1:]
	total.reset(count, len(alpha))
	d := gp.Derivatives{Complexity: make([]float64, count), Misfit: make([]float64, count)}
	reach := make([]int, len(parts)) // how much of each worker's vectors is in use
	err := l.inverse.Visit(ctx, func(worker, i int, panel []float64) {
		if reach[worker] == 0 {
			parts[worker].reset(count, len(alpha))
		}
		reach[worker] = (i + 1) * lanes
		l.contract(parts[worker], i, panel, alpha)
	}, func(worker int) {
		for p, vector := range total.vectors {
			d.Complexity[p] += floats.Sum(parts[worker].traces[p][:])
			linalg.Combine(vector[:reach[worker]], 1, vector, 1, parts[worker].vectors[p])
		}
		reach[worker] = 0
	})
	if err != nil {
		return gp.Derivatives{}, err
	}
	for p, vector := range total.vectors {
		clear(vector[l.data.Len():])
		d.Misfit[p] = -floats.Dot(alpha, vector) / 2
	}
	d.Information, err = l.information(ctx, total.vectors)
	return d, err
}

// contract adds the blocks of panel i of K⁻¹, and their mirror images.
func (l *Likelihood) contract(c *contraction, i int, panel, alpha []float64) {
	used, diagonal, noise := l.points.Used(i), panel[i*tile:], len(c.vectors)-1
	linalg.Affine(diagonal, diagonal, 0, 0.5)
	for row := range used {
		c.traces[noise][row] += l.assumed.Noise * diagonal[row*lanes+row]
		c.vectors[noise][i*lanes+row] = l.assumed.Noise * alpha[i*lanes+row]
	}
	var j int
	emit := func(p int, block []float64) {
		linalg.LaneDots(c.traces[p][:], block, panel[j*tile:])
		linalg.MulVec(c.vectors[p][i*lanes:], block, alpha[j*lanes:], 1)
		if j < i {
			linalg.MulVecT(c.vectors[p][j*lanes:], block, alpha[i*lanes:], 1)
		}
	}
	for j = 0; j <= i; j++ {
		l.kernel.Derivatives(&c.Scratch, l.points.Used(j), l.points.Panel(i), l.points.Panel(j), emit)
	}
}

// information returns ½·VᵀK⁻¹V for the vectors V, less what an estimated mean absorbs.
func (l *Likelihood) information(ctx context.Context, vectors [][]float64) (gp.Rows, error) {
	if err := l.factor.SolveAll(ctx, vectors); err != nil {
		return gp.Rows{}, err
	}
	information := gp.NewRows(len(vectors), len(vectors))
	for i, vector := range vectors {
		l.removeMean(vector)
		for j, other := range vectors[:i+1] {
			product := floats.Dot(vector, other) / 2
			information.Row(i)[j], information.Row(j)[i] = product, product
		}
	}
	return information, nil
}
