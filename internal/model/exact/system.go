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

// system is K = L·Lᵀ with the data whitened by it.
type system struct {
	kernel  *kernel.Kernel
	data    gp.Data
	assumed gp.Assumptions

	points   kernel.Points
	factor   *linalg.Factor
	mean     float64
	residual []float64 // L⁻¹(y − mean)
	// ones is L⁻¹1, and precision is 1ᵀK⁻¹1, the inverse variance of an estimated mean. Both are unset for a fixed mean.
	ones      []float64
	precision float64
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
	s.kernel.Panel(&w.Scratch, dst, s.points.Panel(i), &s.points)
	for l := range s.points.Used(i) {
		dst[i*tile+l*lanes+l] += s.assumed.Noise + s.assumed.Jitter
		if s.data.Noise != nil {
			dst[i*tile+l*lanes+l] += s.data.Noise[i*lanes+l]
		}
	}
}

// solve factorises K and whitens the data, reusing the system's memory.
func (s *system) solve(ctx context.Context) error {
	s.kernel.Place(&s.points, s.data.X)
	if err := s.factor.Factorize(ctx, s.data.Len(), linalg.PivotTolerance, s.fill); err != nil {
		return err
	}
	if s.mean = s.data.Y[0]; s.assumed.Mean != nil {
		s.mean = *s.assumed.Mean
	}
	s.residual, s.ones = s.residual[:0], s.ones[:0]
	s.whiten()
	return nil
}

// whiten carries residual and ones, which cover whole panels, on to the last row. It then moves
// an estimated mean to its generalised least-squares value, 1ᵀK⁻¹y / 1ᵀK⁻¹1.
func (s *system) whiten() {
	done, n := len(s.residual), s.data.Len()
	padding := make([]float64, linalg.Padded(n)-n)
	for _, y := range s.data.Y[done:] {
		s.residual = append(s.residual, y-s.mean)
	}
	s.residual = append(s.residual, padding...)
	if s.assumed.Mean != nil {
		s.factor.ResumeVecs(done/lanes, s.residual)
		return
	}
	for range n - done {
		s.ones = append(s.ones, 1)
	}
	s.ones = append(s.ones, padding...)
	s.factor.ResumeVecs(done/lanes, s.residual, s.ones)
	s.precision = floats.Dot(s.ones, s.ones)
	s.mean += s.removeMean(s.residual)
}

// removeMean takes from a whitened vector what an estimated mean explains, and returns that mean.
func (s *system) removeMean(whitened []float64) float64 {
	if s.assumed.Mean != nil {
		return 0
	}
	mean := floats.Dot(s.ones, whitened) / s.precision
	floats.AddScaled(whitened, -mean, s.ones)
	return mean
}

func (s *system) evidence() gp.Evidence {
	return gp.Evidence{Rows: s.data.Len(), Quadratic: floats.Dot(s.residual, s.residual), LogDet: s.factor.LogDet()}
}

// unwhiten returns L⁻ᵀv, which for the residual is α = K⁻¹(y − mean).
func (s *system) unwhiten(v []float64) []float64 {
	solved := append([]float64(nil), v...)
	s.factor.SolveVecsT(solved)
	return solved
}
