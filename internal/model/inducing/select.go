package inducing

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

const (
	// poolRows is how many candidates compete for each panel of points.
	poolRows = 16 * lanes
	// patience is the work, in flops, that a selection spends on a search for rare rows once the common ones are explained.
	patience = 4e10
)

// selection is a pivoted Cholesky factorisation that sees a random pool of rows at a time. It prefers the rows
// that the points so far explain worst, so it covers the data as the kernel sees them: seasons and categories too.
type selection struct {
	basis   exact.Basis
	data    gp.Data
	assumed gp.Assumptions
	rows    []int
	limit   int
	least   float64 // the unexplained variance, as a multiple of a row's noise, that is not worth a point
	pool    chunk
}

// Select lists up to limit rows to serve as points, in about 6m³ flops. It lists fewer if they leave unexplained
// no more than least times the noise.
func Select(ctx context.Context, k *kernel.Kernel, data gp.Data, assumed gp.Assumptions, limit int, least float64) ([]int, error) {
	s := &selection{basis: exact.Basis{Kernel: k, Factor: new(linalg.Factor)}, data: data, assumed: assumed, limit: limit, least: least}
	err := s.run(ctx, 0)
	if len(s.rows) == 0 { // the kernel is negligible beside the noise
		s.rows = []int{0}
	}
	return s.rows, err
}

// Cover returns the posterior's points, followed by up to limit in all from the new rows of all, where these
// lie beyond what the points explain: later in a series, say, or in a new category.
func (p *Posterior) Cover(ctx context.Context, all gp.Data, limit int) ([]int, error) {
	s := &selection{
		basis: exact.Basis{Kernel: p.basis.Kernel, Factor: p.basis.Factor}, data: all, assumed: p.assumed,
		rows: slices.Clone(p.rows), limit: limit, least: 0.05 + 10*p.Missed(),
	}
	s.basis.Kernel.Place(&s.basis.Points, all.X.Pick(s.rows))
	err := s.run(ctx, p.data.Len())
	return s.rows, err
}

// run adds points from among the rows from the given one on.
func (s *selection) run(ctx context.Context, from int) error {
	order := rand.New(rand.NewPCG(4, 4)).Perm(s.data.Len() - from)
	pool := make([]int, min(poolRows, len(order)))
	for next, quiet := 0, 0; len(s.rows) < s.limit && quiet < min(s.searchRows(), len(order)); {
		for i := range pool {
			pool[i], next = from+order[next], (next+1)%len(order)
		}
		before := len(s.rows)
		if err := s.compete(ctx, pool); err != nil {
			return err
		}
		if quiet += len(pool); len(s.rows) == before {
			continue
		}
		if len(s.rows) == before+lanes { // the pool may have more to give
			quiet = 0
		}
		factor, err := s.basis.Factor.Extend(ctx, len(s.rows), linalg.PivotTolerance, pointCovariance(s.basis.Kernel, &s.basis.Points, s.data.X.Pick(s.rows)))
		if err != nil {
			return err
		}
		s.basis.Factor = factor
	}
	return nil
}

// searchRows returns how many candidates the patience covers.
func (s *selection) searchRows() int {
	m := float64(linalg.Padded(len(s.rows)) + lanes)
	return int(patience / (m * (m + 2*s.basis.Kernel.Work())))
}

// compete adds up to a panel of points from a pool, each time the row that the points so far explain worst.
func (s *selection) compete(ctx context.Context, pool []int) error {
	k, c := s.basis.Kernel, &s.pool
	if err := c.whiten(ctx, &s.basis, s.data.X.Pick(pool)); err != nil {
		return err
	}
	var winner kernel.Points
	for range min(lanes, s.limit-len(s.rows)) {
		best := s.worstExplained(pool)
		if best < 0 {
			break
		}
		s.rows = append(s.rows, pool[best])
		k.Place(&winner, s.data.X.Slice(pool[best], pool[best]+1))
		own, scale := gp.Rows{Width: lanes, Values: c.v[best/lanes]}.Column(best%lanes), 1/math.Sqrt(c.missed[best])
		column := make([]float64, tile)[:lanes]
		for i, v := range c.v {
			k.Block(&c.Scratch, column, c.points.Panel(i), winner.Panel(0))
			linalg.MulVec(column, v, own, -1)
			floats.Scale(scale, column)
			c.v[i] = append(v, column...)
			for l, value := range column {
				c.missed[i*lanes+l] -= value * value
			}
		}
	}
	return nil
}

// worstExplained returns the place in the pool of the row that most needs a point, or -1 if none does.
func (s *selection) worstExplained(pool []int) int {
	best, most, floor := -1, s.least, 4*nugget*s.basis.Kernel.Level()
	for i, row := range pool {
		if need := s.pool.missed[i] / noise(s.data, s.assumed, row); need > most && s.pool.missed[i] > floor {
			best, most = i, need
		}
	}
	return best
}
