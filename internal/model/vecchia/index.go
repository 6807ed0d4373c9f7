package vecchia

import (
	"context"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

const (
	// thinning is the ratio of the rows in one scale of an index to those in the next, as a power of two.
	thinning = 2
	// settledRows is the unit in which appended rows join the large trees. Until then they have small trees of their own.
	settledRows = 4096
)

// index finds the rows to predict from. The very nearest all lie on one edge of a gap, or in one
// hour of a series, and say little of what lies beyond. So some come from ever thinner samples.
// The same rows give the same index, whether they came at once or by appends.
type index struct {
	spaces  []kernel.Space
	rows    int
	sources []source // space by space, for each scale from the densest
}

// source holds the rows of one scale in one space.
type source struct{ settled, recent *tree }

func (ix *index) settled() int { return ix.rows / settledRows * settledRows }

// scales returns how many samples of the rows there are. Along a series they go down to some dozens of rows, which
// show its trend. With more inputs, lone rows from that far off bring more chance into a prediction than knowledge.
func (ix *index) scales(rows int) int {
	const shallow = 3
	count, series := 1, slices.ContainsFunc(ix.spaces, kernel.Space.IsSeries)
	for rows>>(thinning*count) >= leafRows && (series || count < shallow) {
		count++
	}
	return count
}

// sample lists the rows in a range that belong to a scale. A hash decides, so that more rows change nothing.
func sample(from, to, scale int) (rows []int32) {
	for row := from; row < to; row++ {
		hash := uint64(row+1) * 0x9e3779b97f4a7c15
		if hash = (hash ^ hash>>31) * 0xbf58476d1ce4e5b9; hash>>(64-thinning*scale) == 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// over returns the index of x, which begins with the rows of ix, sharing the trees that have not changed.
func (ix *index) over(ctx context.Context, x gp.Rows) (*index, error) {
	next := &index{spaces: ix.spaces, rows: x.Len(), sources: make([]source, ix.scales(x.Len())*len(ix.spaces))}
	return next, linalg.Parallel(ctx, len(next.sources), func(_, i int) error {
		space, scale, s := ix.spaces[i%len(ix.spaces)], i/len(ix.spaces), &next.sources[i]
		if s.recent = newTree(space, x, sample(next.settled(), next.rows, scale)); i < len(ix.sources) && ix.settled() == next.settled() {
			s.settled = ix.sources[i].settled
		} else {
			s.settled = newTree(space, x, sample(0, next.settled(), scale))
		}
		return nil
	})
}

// gather leaves in g the count rows to predict x from, or all if there are no more.
func (ix *index) gather(g *gathering, x []float64, count int) {
	g.reset(ix.rows, nil)
	dense, thin := ix.sources[:len(ix.spaces)], ix.sources[len(ix.spaces):]
	share := func(sources []source, total int) {
		for i, s := range sources {
			g.nearest(x, (total-len(g.rows))/(len(sources)-i), s.settled, s.recent)
		}
	}
	share(dense, count-ix.distant(count))
	share(thin, count)
	share(dense, count)
}

// distant returns how many of so many neighbours come from the thinner samples. With many coordinates the nearest already surround a row.
func (ix *index) distant(count int) int {
	const few = 4
	for _, space := range ix.spaces {
		if len(space) <= few {
			return count / 2
		}
	}
	return count / 8
}

func (ix *index) bytes() (total int64) {
	for _, s := range ix.sources {
		total += treeBytes(len(s.settled.rows)+len(s.recent.rows), len(s.settled.space))
	}
	return total
}
