package study

import (
	"math/rand/v2"

	"gpserver/internal/model/gp"
)

// openingSize is how many trials are spread over the space before any is chosen by a GP.
func (s Study) openingSize() int { return min(4+len(s.Space), 20) }

// open returns up to count free points, from a place in the study's endless series of Latin hypercubes.
func (s Study) open(hunt *search, from, count int) gp.Rows {
	size, held := s.openingSize(), hunt.taken.Len()
	for i := from; i < from+count; i++ {
		design := hunt.region.hypercube(rand.New(rand.NewPCG(s.Seed, ^uint64(i/size))), size)
		x := hunt.region.vacancy(hunt.rng, hunt.taken, design.Row(i%size))
		if x == nil {
			break
		}
		hunt.taken.Values = append(hunt.taken.Values, x...)
	}
	return hunt.taken.Slice(held, hunt.taken.Len())
}

// hypercube returns rows that along each axis are evenly spaced, from a random offset and in a random order.
func (r region) hypercube(rng *rand.Rand, size int) gp.Rows {
	rows := gp.NewRows(size, len(r))
	for j, a := range r {
		offset := rng.Float64()
		for i, cell := range rng.Perm(size) {
			rows.Row(i)[j] = a.at((float64(cell) + offset) / float64(size))
		}
	}
	return rows
}
