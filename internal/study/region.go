package study

import (
	"math"
	"math/rand/v2"
	"slices"

	"gpserver/internal/model/gp"
)

// region is where a search may go, in the coordinates that its GP reads.
type region []axis

// axis is a range of numbers, or the levels of a category.
type axis struct {
	low, high float64
	stride    float64    // a distance over which the function changes about as much as along any other axis
	levels    int        // of a category; otherwise 0
	whole     *Parameter // if only the coordinates of its whole numbers are allowed
}

func (a axis) discrete() bool { return a.levels > 0 || a.whole != nil }

// at returns the allowed coordinate that is a share of the way along.
func (a axis) at(share float64) float64 {
	if a.levels > 0 {
		return min(math.Floor(share*float64(a.levels)), a.high)
	}
	return a.snap(a.low + share*(a.high-a.low))
}

// snap returns the nearest allowed coordinate.
func (a axis) snap(x float64) float64 {
	if a.whole != nil {
		return a.whole.coordinate(a.whole.value(x))
	}
	return min(max(x, a.low), a.high)
}

// step moves along a discrete axis by so many places, and wraps round at its ends.
func (a axis) step(x, places float64) (moved float64, wrapped bool) {
	first, last, coordinate := a.low, a.high, func(level float64) float64 { return level }
	if a.whole != nil {
		x, first, last, coordinate = a.whole.value(x), *a.whole.Low, *a.whole.High, a.whole.coordinate
	}
	switch x += places; {
	case x > last:
		return coordinate(first), true
	case x < first:
		return coordinate(last), true
	default:
		return coordinate(x), false
	}
}

// scatter returns rows from all over the region.
func (r region) scatter(rng *rand.Rand, count int) gp.Rows {
	rows := gp.NewRows(count, len(r))
	for i := range rows.Values {
		rows.Values[i] = r[i%len(r)].at(rng.Float64())
	}
	return rows
}

// around returns rows at all sorts of distances from the centres. Each differs from its centre along a few axes.
func (r region) around(rng *rand.Rand, centres gp.Rows, count int) gp.Rows {
	const movedAxes = 6
	rows := gp.NewRows(count, len(r))
	for i := range count {
		centre, spread := centres.Row(i%centres.Len()), 0.4*math.Exp(-5*rng.Float64())
		for j, a := range r {
			x := centre[j]
			switch moves := rng.IntN(len(r)) < movedAxes; {
			case moves && a.levels == 0:
				x += spread * (a.high - a.low) * rng.NormFloat64()
			case moves && rng.IntN(3) == 0:
				x = a.at(rng.Float64())
			}
			rows.Row(i)[j] = a.snap(x)
		}
	}
	return rows
}

// neighbours returns rows that differ from x along one discrete axis.
func (r region) neighbours(rng *rand.Rand, x []float64) gp.Rows {
	const mostLevels = 8 // tried of one category
	rows := gp.Rows{Width: len(r)}
	add := func(j int, coordinate float64) {
		rows.Values = append(rows.Values, x...)
		rows.Row(rows.Len() - 1)[j] = coordinate
	}
	for j, a := range r {
		if a.whole != nil {
			down, _ := a.step(x[j], -1)
			up, _ := a.step(x[j], 1)
			add(j, down)
			add(j, up)
		}
		for _, level := range rng.Perm(a.levels)[:min(a.levels, mostLevels)] {
			if float64(level) != x[j] {
				add(j, float64(level))
			}
		}
	}
	return rows
}

// next moves x to the following combination of the discrete axes, as an odometer does.
func (r region) next(x []float64) {
	for j, a := range r {
		if a.discrete() {
			var wrapped bool
			if x[j], wrapped = a.step(x[j], 1); !wrapped {
				return
			}
		}
	}
}

// Two points count as one if they are within these shares of the range along every continuous axis.
const (
	sameGap    = 2e-6
	pendingGap = 1e-3
)

// holds reports whether any of the rows is within gap of x, and equal to it on the discrete axes.
func (r region) holds(rows gp.Rows, x []float64, gap float64) bool {
rows:
	for row := range slices.Chunk(rows.Values, len(r)) {
		for j, coordinate := range row {
			if a := &r[j]; coordinate != x[j] && (a.levels > 0 || a.whole != nil || math.Abs(coordinate-x[j]) > gap*(a.high-a.low)) {
				continue rows
			}
		}
		return true
	}
	return false
}

// vacancy returns x if it is not among the taken rows, or else another point that is not. It returns nil if there is none.
func (r region) vacancy(rng *rand.Rand, taken gp.Rows, x []float64) []float64 {
	x = slices.Clone(x)
	for range taken.Len() + 1 {
		if !r.holds(taken, x, sameGap) {
			return x
		}
		r.next(x)
		for j, a := range r {
			if !a.discrete() {
				x[j] = a.at(rng.Float64())
			}
		}
	}
	return nil
}
