// Package exact is the GP with no approximation: one Cholesky factor of K = k(X, X) + noise.
package exact

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

const (
	lanes = linalg.Lanes
	tile  = linalg.Tile
)

// Basis is what predictions are made from: some points, the factor L of their covariance, and weights on them.
type Basis struct {
	Kernel   *kernel.Kernel
	Points   kernel.Points
	Factor   *linalg.Factor
	Mean     float64
	Residual []float64 // L⁻¹(y − Mean)
	// Ones is L⁻¹1, and Precision is the inverse variance of an estimated mean. Both are unset for a fixed mean.
	Ones      []float64
	Precision float64
	// Doubt is set where the values at the points were inferred, not observed. It factorises their precision after whitening by L.
	Doubt *linalg.Factor
}

// MeanVariance returns the uncertainty of the mean.
func (b *Basis) MeanVariance() float64 {
	if b.Precision == 0 {
		return 0
	}
	return 1 / b.Precision
}

// system is K = L·Lᵀ with the data whitened by it.
type system struct {
	Basis
	data    gp.Data
	assumed gp.Assumptions
}

// workspace is one goroutine's reusable memory.
type workspace struct {
	kernel.Scratch
	points kernel.Points
	block  [tile]float64
	values []float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// vectors returns count zeroed vectors, which are valid until the next call.
func (w *workspace) vectors(count, size int) [][]float64 {
	w.values = linalg.Resize(w.values, count*size)
	clear(w.values)
	all := make([][]float64, count)
	for i := range all {
		all[i] = w.values[i*size : (i+1)*size]
	}
	return all
}

func (s *system) fill(_, i int, dst []float64) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	s.Kernel.Panel(&w.Scratch, dst, s.Points.Panel(i), &s.Points)
	for l := range s.Points.Used(i) {
		dst[i*tile+l*lanes+l] += s.assumed.Noise + s.assumed.Jitter
		if s.data.Noise != nil {
			dst[i*tile+l*lanes+l] += s.data.Noise[i*lanes+l]
		}
	}
}

// solve factorises K and whitens the data, reusing the system's memory.
func (s *system) solve(ctx context.Context) error {
	s.Kernel.Place(&s.Points, s.data.X)
	if err := s.Factor.Factorize(ctx, s.data.Len(), linalg.PivotTolerance, s.fill); err != nil {
		return err
	}
	if s.Mean = s.data.Y[0]; s.assumed.Mean != nil {
		s.Mean = *s.assumed.Mean
	}
	s.Residual, s.Ones, s.Precision = s.Residual[:0], s.Ones[:0], 0
	s.whiten()
	return nil
}

// whiten carries residual and ones, which cover whole panels, on to the last row. It then moves
// an estimated mean to its generalised least-squares value, 1ᵀK⁻¹y / 1ᵀK⁻¹1.
func (s *system) whiten() {
	done, n := len(s.Residual), s.data.Len()
	padding := make([]float64, linalg.Padded(n)-n)
	for _, y := range s.data.Y[done:] {
		s.Residual = append(s.Residual, y-s.Mean)
	}
	s.Residual = append(s.Residual, padding...)
	if s.assumed.Mean != nil && s.assumed.MeanVariance == 0 {
		s.Factor.ResumeVecs(done/lanes, s.Residual)
		return
	}
	for range n - done {
		s.Ones = append(s.Ones, 1)
	}
	s.Ones = append(s.Ones, padding...)
	s.Factor.ResumeVecs(done/lanes, s.Residual, s.Ones)
	if s.Precision = floats.Dot(s.Ones, s.Ones); s.assumed.Mean != nil {
		s.Precision = max(s.Precision, 1/s.assumed.MeanVariance)
	}
	s.Mean += s.removeMean(s.Residual)
}

// removeMean takes from a whitened vector what an estimated mean explains, and returns that mean.
func (s *system) removeMean(whitened []float64) float64 {
	if s.assumed.Mean != nil {
		return 0
	}
	mean := floats.Dot(s.Ones, whitened) / s.Precision
	floats.AddScaled(whitened, -mean, s.Ones)
	return mean
}

// evidence is that of the later rows, given so many first ones.
func (s *system) evidence(given int) gp.Evidence {
	residual := s.Residual[given:]
	return gp.Evidence{Rows: s.data.Len() - given, Quadratic: floats.Dot(residual, residual), LogDet: s.Factor.LogDetFrom(given)}
}

// unwhiten returns L⁻ᵀv, which for the residual is α = K⁻¹(y − mean).
func (b *Basis) unwhiten(v []float64) []float64 {
	solved := append([]float64(nil), v...)
	b.Factor.SolveVecsT(solved)
	return solved
}
