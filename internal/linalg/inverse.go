package linalg

import (
	"context"
	"slices"
)

// Inverse holds A⁻¹ as U·Uᵀ with U = L⁻ᵀ, in half a matrix. The zero value is ready for Invert.
type Inverse struct {
	n       int
	rows    []strip
	scratch [][]float64 // a group of panels for each worker
}

// InverseBytes returns the memory that an inverse of n rows takes, with the scratch space of so many workers.
func InverseBytes(n, workers int) int64 {
	return FactorBytes(n) + int64(workers*groupOf(Panels(n))*Panels(n))*Tile*8
}

// groups returns the number of groups of rows.
func (v *Inverse) groups() int {
	size := groupOf(len(v.rows))
	return (len(v.rows) + size - 1) / size
}

// group returns the index of a group's first panel, and its rows.
func (v *Inverse) group(i int) (int, []strip) {
	size := groupOf(len(v.rows))
	return i * size, v.rows[i*size : min((i+1)*size, len(v.rows))]
}

// Invert makes v the inverse of the matrix that f factorises, in n³/3 flops, reusing v's memory.
func (v *Inverse) Invert(ctx context.Context, f *Factor) error {
	v.n, v.rows = f.n, Resize(v.rows, len(f.panels))
	return Parallel(threaded(ctx, len(v.rows)), v.groups(), func(_, task int) error {
		top, rows := v.group(task)
		for i := range rows {
			values := Resize(rows[i].values, (len(v.rows)-top-i)*Tile)
			clear(values)
			for l := range Lanes {
				values[l*Lanes+l] = 1
			}
			rows[i] = strip{from: (top + i) * Lanes, values: values}
		}
		return f.solveStrips(ctx, rows)
	})
}

// Diagonal returns the diagonal of A⁻¹.
func (v *Inverse) Diagonal() []float64 {
	diagonal := make([]float64, Padded(v.n))
	for _, row := range v.rows {
		LaneDots(diagonal[row.from:], row.values, row.values)
	}
	return diagonal[:v.n]
}

// Visit forms A⁻¹ in n³/3 flops without storing it. It hands each panel, up to and including its
// whole diagonal tile, to visit, which may change it. After a worker has visited a few
// panels it calls merge, as Reduce does. The inverse of A's first given rows and columns is left out of the sum.
func (v *Inverse) Visit(ctx context.Context, given int, visit func(worker, i int, panel []float64), merge func(worker int)) error {
	ctx = threaded(ctx, len(v.rows))
	v.scratch = Resize(v.scratch, Workers(ctx))
	size, all := len(v.rows)*Tile, slices.Clone(v.rows)
	for i, row := range all[:Panels(given)] {
		all[i] = strip{from: given, values: row.at(given)}
	}
	return Reduce(ctx, v.groups(), func(worker, task int) error {
		top, rows := v.group(task)
		v.scratch[worker] = Resize(v.scratch[worker], groupOf(len(v.rows))*size)
		var held [MaxGroup][]float64
		panels := held[:len(rows)]
		for i := range panels {
			panels[i] = v.scratch[worker][i*size:][:(top+i+1)*Tile]
			clear(panels[i])
		}
		mulStrips(panels, all[top:][:len(rows)], all[:top+len(rows)], Padded(v.n), 1)
		for i, panel := range panels {
			visit(worker, top+i, panel)
		}
		return nil
	}, func(worker, _ int) { merge(worker) })
}
