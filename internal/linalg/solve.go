package linalg

import (
	"context"
	"slices"
)

// substitute solves tiles first to end-1 of X·Lᵀ = B in place, for rows whose earlier tiles are solved.
func (f *Factor) substitute(rows []strip, first, end int) {
	if len(rows) == 0 {
		return
	}
	for start := rows[0].from / depthBlock * depthBlock; start < end*Lanes; start += depthBlock {
		for j := max(first, start/Lanes); j < end; j++ {
			for offset := 0; offset < Lanes; offset += active.group {
				column := j*Lanes + offset
				for _, row := range rows {
					from, stop := max(start, row.from), min(start+depthBlock, column+1)
					switch {
					case from >= stop:
					case stop > column:
						active.solve(row.at(from), f.panels[j][from*Lanes+offset:], column-from)
					default:
						active.product(row.at(column), row.at(from), f.panels[j][from*Lanes+offset:], stop-from, -1)
					}
				}
			}
		}
	}
}

func (f *Factor) solveStrips(ctx context.Context, rows []strip) error {
	for j := rows[0].from / Lanes; j < len(f.panels); j += MaxGroup {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.substitute(rows, j, min(j+MaxGroup, len(f.panels)))
	}
	return nil
}

// SolvePanels replaces each row b of one or more panels by L⁻¹·b, in n² flops a row, on the caller's thread.
func (f *Factor) SolvePanels(ctx context.Context, panels [][]float64) error {
	return f.solveStrips(ctx, strips(panels, Padded(f.n)))
}

// SolveRows is SolvePanels where only the first so many rows matter. The others are left meaningless.
func (f *Factor) SolveRows(ctx context.Context, panels [][]float64, rows int) error {
	used := (rows + active.group - 1) / active.group * active.group
	if rows > Lanes || !f.gainsByGroups(used) {
		return f.SolvePanels(ctx, panels)
	}
	// The operands trade places: the rows of L fill the lanes, and the cost goes by groups of right-hand sides.
	// L is taken in short steps, so that the next one arrives from memory while the groups work on this one.
	const step = 2 * Lanes
	x, sums := panels[0][:len(f.panels)*Tile], make([]float64, used*Lanes)
	for i, left := range f.panels {
		clear(sums)
		for from := 0; from < i*Lanes; from += step {
			for l := 0; l < rows; l += active.group {
				active.stream(sums[l*Lanes:], left[from*Lanes:], x[from*Lanes+l:], min(step, i*Lanes-from), 1)
			}
		}
		tile := x[i*Tile:]
		for l := range rows {
			for j, sum := range column(sums, l) {
				tile[j*Lanes+l] -= sum
			}
		}
		for j := 0; j < Lanes; j += active.group {
			active.solve(tile, left[i*Tile+j:], j)
		}
	}
	return ctx.Err()
}

// uncachedPanels is the size from which a factor, of about 10 MB, is taken to come from main memory.
const uncachedPanels = 64

// gainsByGroups reports whether so many rows are solved faster by groups than as a panel.
func (f *Factor) gainsByGroups(rows int) bool {
	if rows == Lanes {
		return len(f.panels) >= uncachedPanels
	}
	return 2*len(f.panels) >= rows
}

// MulPanel replaces each row z of a panel by L·z.
func (f *Factor) MulPanel(panel []float64) {
	product := make([]float64, Tile)
	for j, row := range slices.Backward(f.panels) {
		clear(product)
		MulTile(product, panel[:len(row)], row, 1)
		copy(panel[j*Tile:], product)
	}
}

// SolveVecs replaces each vector b by L⁻¹·b. It reads L once, and beats SolveRows up to about FewVectors.
func (f *Factor) SolveVecs(vectors ...[]float64) { f.ResumeVecs(0, vectors...) }

// FewVectors is the number of right-hand sides past which a whole panel is quicker to solve.
const FewVectors = 2

// SolveAll is SolveVecs for any number of vectors.
func (f *Factor) SolveAll(ctx context.Context, vectors [][]float64) error {
	if len(vectors) <= FewVectors || len(f.panels) == 1 {
		f.SolveVecs(vectors...)
		return nil
	}
	return Parallel(threaded(ctx, len(f.panels)), Panels(len(vectors)), func(_, i int) error {
		panels, rows := NewPanels(1, Padded(f.n)), vectors[i*Lanes:min((i+1)*Lanes, len(vectors))]
		for l, vector := range rows {
			for k, value := range vector[:f.n] {
				panels[0][k*Lanes+l] = value
			}
		}
		err := f.SolveRows(ctx, panels, len(rows))
		for l, vector := range rows {
			for k := range f.n {
				vector[k] = panels[0][k*Lanes+l]
			}
		}
		return err
	})
}

// ResumeVecs is SolveVecs for vectors that are already solved up to the given panel.
func (f *Factor) ResumeVecs(first int, vectors ...[]float64) {
	for i := first; i < len(f.panels); i++ {
		left, tile := f.panels[i][:i*Tile], f.panels[i][i*Tile:]
		for _, vector := range vectors {
			x := column(vector, i)
			MulVec(x[:], left, vector, -1)
			for j := range Lanes {
				below := column(tile, j)
				solved := flush(x[j] / below[j])
				x[j] = solved
				for l := j + 1; l < Lanes; l++ {
					x[l] -= below[l] * solved
				}
			}
		}
	}
}

// SolveVecsT replaces each vector b by L⁻ᵀ·b.
func (f *Factor) SolveVecsT(vectors ...[]float64) {
	for i, panel := range slices.Backward(f.panels) {
		left, tile := panel[:i*Tile], panel[i*Tile:]
		for _, vector := range vectors {
			x := column(vector, i)
			for j := Lanes - 1; j >= 0; j-- {
				below, sum := column(tile, j), x[j]
				for l := Lanes - 1; l > j; l-- {
					sum -= below[l] * x[l]
				}
				x[j] = flush(sum / below[j])
			}
			MulVecT(vector, left, x[:], -1)
		}
	}
}
