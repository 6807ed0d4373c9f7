package inducing

import (
	"context"
	"slices"

	"gpserver/internal/linalg"
)

// weights say how the complexity answers to the covariances. With U = L⁻ᵀ and S = I − B⁻¹,
// its derivative by k(Z, X) is −U·S·V·D⁻¹, and that by k(Z, Z) is ½·U·(B − I − S)·Uᵀ.
type weights struct {
	cross   [][]float64 // U·S
	own     [][]float64 // the derivative by k(Z, Z)
	freedom float64     // tr S, the number of values that the data pin down
}

// weigh takes about 9m³ flops.
func (p *Posterior) weigh(ctx context.Context) (weights, error) {
	m := algebra{ctx: ctx, size: len(p.sums.gram)}
	u, root := m.inverseTranspose(p.basis.Factor), m.inverseTranspose(p.basis.Doubt)
	s := m.addProduct(m.identity(), -1, root, root)
	middle := m.zeros()
	for i, panel := range p.sums.gram {
		copy(middle[i], panel)
		for j := range i {
			transpose((*[tile]float64)(middle[j][i*tile:]), (*[tile]float64)(panel[j*tile:]), slices.Repeat([]float64{1}, lanes))
		}
	}
	for i, panel := range middle {
		linalg.Combine(panel, 1, panel, -1, s[i])
	}
	w := weights{cross: m.addProduct(m.zeros(), 1, u, s), freedom: trace(s)}
	w.own = m.addProduct(m.zeros(), 0.5, m.addProduct(m.zeros(), 1, u, middle), u)
	return w, m.err
}

// algebra makes square matrices of so many panels, and keeps the first error.
type algebra struct {
	ctx  context.Context
	size int
	err  error
}

func (m *algebra) zeros() [][]float64 { return linalg.NewPanels(m.size, m.size*lanes) }

func (m *algebra) identity() [][]float64 {
	panels := m.zeros()
	for i := range m.size * lanes {
		panels[i/lanes][i*lanes+i%lanes] = 1
	}
	return panels
}

// inGroups calls work for a few consecutive panels at a time.
func (m *algebra) inGroups(work func(from, to int) error) {
	const group = 4
	if m.err == nil {
		m.err = linalg.Parallel(m.ctx, (m.size+group-1)/group, func(_, i int) error { return work(i*group, min((i+1)*group, m.size)) })
	}
}

func (m *algebra) inverseTranspose(f *linalg.Factor) [][]float64 {
	panels := m.identity()
	m.inGroups(func(from, to int) error { return f.SolvePanels(m.ctx, panels[from:to]) })
	return panels
}

// addProduct adds α·a·bᵀ to c, and returns c.
func (m *algebra) addProduct(c [][]float64, alpha float64, a, b [][]float64) [][]float64 {
	m.inGroups(func(from, to int) error {
		linalg.MulPanels(c[from:to], a[from:to], b, alpha)
		return nil
	})
	return c
}

func trace(panels [][]float64) (sum float64) {
	for i := range len(panels) * lanes {
		sum += panels[i/lanes][i*lanes+i%lanes]
	}
	return sum
}
