package exact

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Likelihood evaluates the marginal likelihood of one data set again and again, in one n×n matrix of memory.
// It is not safe for concurrent use.
type Likelihood struct {
	system
	given   int // how many of the first rows are conditioned on
	inverse linalg.Inverse
	parts   []*contraction // one for each worker
}

// NewLikelihood returns the likelihood of data, with the mean fixed or, if it is nil, at its best value.
func NewLikelihood(data gp.Data, mean *float64) *Likelihood {
	return &Likelihood{system: system{Basis: Basis{Factor: new(linalg.Factor)}, data: data, assumed: gp.Assumptions{Mean: mean}}}
}

// Given makes l the likelihood of the later rows of data given so many first ones, with a fixed mean. It keeps l's memory.
func (l *Likelihood) Given(data gp.Data, given int, mean float64) {
	l.data, l.given, l.assumed = data, given, gp.Assumptions{Mean: &mean}
}

// MeanSlope returns 1ᵀK⁻¹r and 1ᵀK⁻¹1 at the last Evaluate. Their ratio is the best change to the mean.
func (l *Likelihood) MeanSlope() (pull, precision float64) {
	ones := make([]float64, len(l.Residual))
	floats.AddConst(1, ones[:l.data.Len()])
	l.Factor.SolveVecs(ones)
	ones = ones[l.given:]
	return floats.Dot(ones, l.Residual[l.given:]), floats.Dot(ones, ones)
}

// LikelihoodBytes returns the memory that a Likelihood takes with so many rows, parameters and workers.
func LikelihoodBytes(rows, parameters, workers int) int64 {
	vectors := int64((workers+2)*(parameters+lanes)) * int64(linalg.Padded(rows))
	return linalg.FactorBytes(rows) + linalg.InverseBytes(rows, workers) + 8*vectors
}

// Evaluate returns the evidence for a kernel and noise, in n³/3 flops. It may fail with linalg.ErrNotPositive.
func (l *Likelihood) Evaluate(ctx context.Context, k *kernel.Kernel, noise float64) (gp.Evidence, error) {
	l.Kernel, l.assumed.Noise = k, noise
	if err := l.solve(ctx); err != nil {
		return gp.Evidence{}, err
	}
	return l.evidence(l.given), nil
}

// contraction holds, for each parameter, sums over some blocks of ∂K: ½·tr(K⁻¹·∂K), and the vector ∂K·α for each part of α.
type contraction struct {
	workspace
	traces  [][lanes]float64
	vectors [][]float64
}

func (c *contraction) reset(parameters int, alphas [][]float64) {
	c.traces, c.vectors = linalg.Resize(c.traces, parameters), c.workspace.vectors(parameters*len(alphas), len(alphas[0]))
	clear(c.traces)
}

// Differentiate returns the derivatives at the last successful Evaluate, in 2n³/3 flops.
// Each block of each ∂K is used as it is made, so no parameter needs a matrix.
func (l *Likelihood) Differentiate(ctx context.Context) (gp.Derivatives, error) {
	if err := l.inverse.Invert(ctx, l.Factor); err != nil {
		return gp.Derivatives{}, err
	}
	alphas, count := l.alphas(), len(l.Kernel.Learned())+1
	for len(l.parts) <= linalg.Workers(ctx) {
		l.parts = append(l.parts, new(contraction))
	}
	total, parts := l.parts[0], l.parts[1:]
	total.reset(count, alphas)
	d := gp.Derivatives{Complexity: make([]float64, count), Misfit: make([]float64, count)}
	reach := make([]int, len(parts)) // how much of each worker's vectors is in use
	err := l.inverse.Visit(ctx, l.given, func(worker, i int, panel []float64) {
		if reach[worker] == 0 {
			parts[worker].reset(count, alphas)
		}
		reach[worker] = (i + 1) * lanes
		l.contract(parts[worker], i, panel, alphas)
	}, func(worker int) {
		for p := range count {
			d.Complexity[p] += floats.Sum(parts[worker].traces[p][:])
		}
		for p, vector := range total.vectors {
			linalg.Combine(vector[:reach[worker]], 1, vector, 1, parts[worker].vectors[p])
		}
		reach[worker] = 0
	})
	if err != nil {
		return gp.Derivatives{}, err
	}
	return d, l.inform(ctx, &d, total.vectors)
}

// alphas splits α = K⁻¹r into what the later rows add and, if any rows are given, the α of those alone.
func (l *Likelihood) alphas() [][]float64 {
	alphas := [][]float64{slices.Clone(l.Residual)}
	if l.given > 0 {
		alphas = append(alphas, slices.Clone(l.Residual))
		clear(alphas[0][:l.given])
		clear(alphas[1][l.given:])
	}
	l.Factor.SolveVecsT(alphas...)
	return alphas
}

// contract adds the blocks of panel i of K⁻¹, and their mirror images.
func (l *Likelihood) contract(c *contraction, i int, panel []float64, alphas [][]float64) {
	used, diagonal, count := l.Points.Used(i), panel[i*tile:], len(c.traces)
	linalg.Affine(diagonal, diagonal, 0, 0.5)
	for row := range used {
		c.traces[count-1][row] += l.assumed.Noise * diagonal[row*lanes+row]
		for part, alpha := range alphas {
			c.vectors[part*count+count-1][i*lanes+row] = l.assumed.Noise * alpha[i*lanes+row]
		}
	}
	var j int
	emit := func(p int, block []float64) {
		linalg.LaneDots(c.traces[p][:], block, panel[j*tile:])
		for part, alpha := range alphas {
			linalg.MulVec(c.vectors[part*count+p][i*lanes:], block, alpha[j*lanes:], 1)
			if j < i {
				linalg.MulVecT(c.vectors[part*count+p][j*lanes:], block, alpha[i*lanes:], 1)
			}
		}
	}
	for j = range i + 1 {
		l.Kernel.Derivatives(&c.Scratch, l.Points.Used(j), l.Points.Panel(i), l.Points.Panel(j), emit)
	}
}

// inform sets the misfit and the information from the vectors V = ∂K·α. The information is ½·VᵀK⁻¹V, less what an
// estimated mean absorbs. The given rows' α moves the mean of the later rows, not their covariance, so it counts twice.
func (l *Likelihood) inform(ctx context.Context, d *gp.Derivatives, vectors [][]float64) error {
	for _, vector := range vectors {
		clear(vector[l.data.Len():])
	}
	if err := l.Factor.SolveAll(ctx, vectors); err != nil {
		return err
	}
	count := len(d.Misfit)
	d.Information = gp.NewRows(count, count)
	for at, vector := range vectors {
		i, weight := at%count, float64(1+at/count)/2
		l.removeMean(vector)
		d.Misfit[i] -= weight * floats.Dot(l.Residual[l.given:], vector[l.given:])
		for j, other := range vectors[at-i : at+1] {
			d.Information.Row(i)[j] += weight * floats.Dot(vector[l.given:], other[l.given:])
			d.Information.Row(j)[i] = d.Information.Row(i)[j]
		}
	}
	return nil
}
