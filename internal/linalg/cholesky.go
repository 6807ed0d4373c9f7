package linalg

import (
	"context"
	"errors"
	"math"
)

// ErrNotPositive reports a matrix that is not positive definite to working precision.
var ErrNotPositive = errors.New("linalg: the matrix is not positive definite")

// Factor is the lower-triangular L with L·Lᵀ = A. Panel i holds the tiles up to its diagonal, so it
// takes half a matrix. Rows past the last are those of the identity. The zero value has no rows.
type Factor struct {
	n      int
	panels [][]float64
}

// Fill writes panel i of a symmetric matrix, up to and including its diagonal tile, to dst.
// What it writes above the diagonal or past the last row is ignored. Workers call it concurrently.
type Fill func(worker, i int, dst []float64)

// FillByRow returns the Fill for n rows that row writes one at a time, up to and including the diagonal.
func FillByRow(n int, row func(i int, dst []float64)) Fill {
	return func(_, panel int, dst []float64) {
		values := make([]float64, min((panel+1)*Lanes, n))
		for i := panel * Lanes; i < len(values); i++ {
			row(i, values[:i+1])
			for j, value := range values[:i+1] {
				dst[j*Lanes+i%Lanes] = value
			}
		}
	}
}

// FactorBytes returns the memory that a factor of n rows takes.
func FactorBytes(n int) int64 {
	panels := int64(Panels(n))
	return panels * (panels + 1) / 2 * Tile * 8
}

// Len returns the number of rows.
func (f *Factor) Len() int { return f.n }

// Panel returns panel i of L, which the caller must not change.
func (f *Factor) Panel(i int) []float64 { return f.panels[i] }

// At returns the element of L in row i and column j ≤ i.
func (f *Factor) At(i, j int) float64 { return f.panels[i/Lanes][j*Lanes+i%Lanes] }

// LogDet returns log|A|.
func (f *Factor) LogDet() float64 { return f.LogDetFrom(0) }

// LogDetFrom returns what the rows from the given one on add to log|A|.
func (f *Factor) LogDetFrom(first int) float64 {
	product, exponent := 1.0, 0
	for i := first; i < f.n; i++ {
		fraction, power := math.Frexp(product * f.At(i, i))
		product, exponent = fraction, exponent+power
	}
	return 2 * (math.Log(product) + float64(exponent)*math.Ln2)
}

// Factorize makes f the factor of the n×n matrix that fill writes, in n³/3 flops, reusing f's memory.
// It fails with ErrNotPositive where a pivot is no more than tolerance times its diagonal element.
func (f *Factor) Factorize(ctx context.Context, n int, tolerance float64, fill Fill) error {
	f.n, f.panels = n, Resize(f.panels, Panels(n))
	if n > 0 && f.panels[0] == nil {
		f.allocate()
	}
	return f.factorFrom(ctx, 0, tolerance, fill)
}

// allocate gives a new factor its panels in one piece.
func (f *Factor) allocate() {
	values := make([]float64, FactorBytes(f.n)/8)
	preferHugePages(values)
	for i := range f.panels {
		size := (i + 1) * Tile
		f.panels[i], values = values[:size:size], values[size:]
	}
}

// Extend returns the factor of a larger matrix that begins with f's, in O(n²) for each new panel.
// The two share their complete panels, so neither may be factorised again.
func (f *Factor) Extend(ctx context.Context, n int, tolerance float64, fill Fill) (*Factor, error) {
	larger := &Factor{n: n, panels: make([][]float64, Panels(n))}
	shared := copy(larger.panels, f.panels[:f.n/Lanes])
	return larger, larger.factorFrom(ctx, shared, tolerance, fill)
}

// factorFrom gives each task a group of panels, which it carries from left to right as the rows above it are finished.
func (f *Factor) factorFrom(ctx context.Context, first int, tolerance float64, fill Fill) error {
	var finished relay
	finished.reached.Store(int64(first))
	group, count := groupOf(len(f.panels)), len(f.panels)-first
	return finished.run(threaded(ctx, len(f.panels)), (count+group-1)/group, func(worker, task int) error {
		top := first + task*group
		var held [MaxGroup]strip
		rows := held[:min(group, len(f.panels)-top)]
		for i := range rows {
			rows[i].values = f.fillPanel(worker, top+i, fill)
		}
		for j := 0; j < top; j += group {
			if err := errors.Join(finished.await(min(j+group, top)), ctx.Err()); err != nil {
				return err
			}
			f.substitute(rows, j, min(j+group, top))
		}
		for i := range rows {
			if !factorDiagonal(rows[i].values, tolerance) {
				return ErrNotPositive
			}
			f.substitute(rows[i+1:], top+i, top+i+1)
		}
		finished.reach(top + len(rows))
		return nil
	})
}

func (f *Factor) fillPanel(worker, i int, fill Fill) []float64 {
	f.panels[i] = Resize(f.panels[i], (i+1)*Tile)
	panel := f.panels[i]
	fill(worker, i, panel)
	if used := f.n - i*Lanes; used < Lanes {
		for at := 0; at < len(panel); at += Lanes {
			clear(panel[at+used : at+Lanes])
		}
		for l := used; l < Lanes; l++ {
			clear(panel[i*Tile+l*Lanes:][:Lanes])
			panel[i*Tile+l*Lanes+l] = 1
		}
	}
	return panel
}

// factorDiagonal finishes a panel whose tiles are solved up to the last.
func factorDiagonal(panel []float64, tolerance float64) bool {
	solved, tile := panel[:len(panel)-Tile], panel[len(panel)-Tile:]
	var floors [Lanes]float64
	for j := range floors {
		floors[j] = tolerance * tile[j*Lanes+j]
	}
	MulTile(tile, solved, solved, -1)
	for j, floor := range &floors {
		values := tile[j*Lanes:][:Lanes]
		active.mulVec(values, tile[:j*Lanes], tile[j:], Lanes, -1)
		pivot := values[j]
		if !(pivot > max(floor, 0) && pivot <= math.MaxFloat64) {
			return false
		}
		scale := 1 / math.Sqrt(pivot)
		clear(values[:j])
		for l := j; l < Lanes; l++ {
			values[l] = flush(values[l] * scale)
		}
	}
	return true
}
