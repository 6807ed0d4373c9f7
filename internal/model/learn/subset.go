package learn

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gpserver/internal/model/gp"
)

// Subset returns size rows of the task's data. Half are spread at random, which shows the broad shape.
// The rest are the nearest neighbours of a few of those, which shows detail that a thinned set would call noise.
func (t Task) Subset(size int) gp.Data { return t.patchy(size, size/2, 4) }

// patchy returns so many rows at random, and up to size the nearest neighbours of the first few.
func (t Task) patchy(size, taken, patches int) gp.Data {
	n := t.Data.Len()
	if size >= n {
		return t.Data
	}
	order := rand.New(rand.NewPCG(2, 2)).Perm(n)
	distances := make([]float64, n)
	for patch := range patches {
		rest, centre := order[taken:], t.Data.X.Row(order[patch])
		for _, row := range rest {
			distances[row] = t.distance(centre, t.Data.X.Row(row))
		}
		count := (size - taken) / (patches - patch)
		nearestFirst(rest, distances, count)
		taken += count
	}
	return t.Data.Pick(order[:size])
}

// distance is in standard deviations, and in single precision so that a change of units leaves ties as they were.
func (t Task) distance(a, b []float64) float64 {
	sum := 0.0
	for i, axis := range t.Axes {
		gap := (a[i] - b[i]) / axis.Spread
		if axis.Category {
			gap = min(gap*gap, 1)
		}
		sum += gap * gap
	}
	return float64(float32(sum))
}

// nearestFirst moves the count rows of least distance to the front. It sorts only those under a threshold from a sample.
func nearestFirst(rows []int, distances []float64, count int) {
	byDistance := func(a, b int) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b)) }
	if sample := max(len(rows)/16, count); count > 0 && 4*sample < len(rows) {
		nearestFirst(rows[:sample], distances, count)
		threshold, front := distances[rows[count-1]], count
		for i := count; i < len(rows); i++ {
			if distances[rows[i]] <= threshold {
				rows[front], rows[i] = rows[i], rows[front]
				front++
			}
		}
		rows = rows[:front]
	}
	slices.SortFunc(rows, byDistance)
}
