// Package large chooses, for data too many for the exact GP, an approximation, its size and the kernel, by
// how well they predict held-out rows. Every amount of work is set by sizes, never by a clock, so the same data give the same choice.
package large

import (
	"context"
	"math"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/kernel"
)

// The names of the methods.
const (
	Inducing = "inducing"
	Vecchia  = "vecchia"
)

const (
	// fewestRows is what it takes to hold any out. Fewer get the largest sizes, which are then about exact.
	fewestRows = 1500
	// worthwhile is the fall in the loss that pays for a slower model or a longer kernel.
	worthwhile = 0.004
	// luck is how far the choice of blocks can move one kernel's loss against another's.
	luck = 0.05
	// within is how far behind inducing points may be and still hope to catch up with more points or learning.
	within = 0.08
	// negligible is the variance, as a multiple of the noise, that inducing points may leave unexplained.
	negligible = 1e-5
	// sliver is what they may leave on average and still predict as the exact GP does.
	sliver = 2e-3
)

// Method is an approximation, with its number of inducing points or of neighbours.
type Method struct {
	Name string
	Size int
}

// Chooser makes the choices for one data set. It is not safe for concurrent use.
type Chooser struct {
	data      gp.Data
	mean      *float64
	points    []int // the sizes to try, from the least; none where a method is ruled out
	neighbors []int
	holdout   *holdout
	outcomes  map[trial]outcome
}

// New returns a chooser that keeps to what is given of a method. The mean is nil where it is learned.
func New(data gp.Data, mean *float64, given Method) *Chooser {
	c := &Chooser{data: data, mean: mean, outcomes: map[trial]outcome{}}
	c.points, c.neighbors = sizes(data.Len(), given)
	return c
}

// MostPoints returns how many inducing points so many rows can afford: they take a few seconds to condition on.
func MostPoints(rows int) int {
	return linalg.Padded(min(max(int(math.Sqrt(1e11/float64(rows))), 480), 1920))
}

func sizes(rows int, given Method) (points, neighbors []int) {
	points, neighbors = slices.Compact([]int{min(960, MostPoints(rows)), MostPoints(rows)}), []int{288, 576}
	switch {
	case given.Size > 0:
		points, neighbors = []int{given.Size}, []int{given.Size}
	case rows < fewestRows:
		points, neighbors = points[len(points)-1:], neighbors[len(neighbors)-1:]
	}
	switch given.Name {
	case Inducing:
		return points, nil
	case Vecchia:
		return nil, neighbors
	}
	return points, neighbors
}

// affordable returns the numbers of neighbours to try. The last is lower for a costly kernel, so that
// predictions stay quick, and for many rows, whose users ask for many predictions.
func (c *Chooser) affordable(k *kernel.Kernel) []int {
	const many = 50_000
	if last := len(c.neighbors) - 1; last > 0 && (k.Work() > usualWork || c.data.Len() > many) {
		return append(c.neighbors[:last:last], c.neighbors[last]*3/4)
	}
	return c.neighbors
}

// Approximation says how to condition. The zero value means exactly.
type Approximation struct {
	Neighbors int
	Points    []int // rows of the data
}

// Settle returns the approximation for a kernel and noise, whatever way they were come by.
func (c *Chooser) Settle(ctx context.Context, k *kernel.Kernel, noise float64) (a Approximation, err error) {
	method, err := c.method(ctx, k, noise)
	if err != nil || method.Name == Vecchia {
		return Approximation{Neighbors: method.Size}, err
	}
	a.Points, err = inducing.Select(ctx, k, c.data, gp.Assumptions{Noise: noise}, method.Size, negligible)
	return a, err
}

// method lets inducing points win a tie, since they predict faster and with no seams.
func (c *Chooser) method(ctx context.Context, k *kernel.Kernel, noise float64) (Method, error) {
	if len(c.points)+len(c.neighbors) == 1 || c.data.Len() < fewestRows {
		return c.first(), nil
	}
	first, err := c.try(ctx, k, noise, c.first())
	if err != nil {
		return Method{}, err
	}
	spread, bySpread, err := c.grow(ctx, k, noise, Inducing, c.points, first.loss+within/2)
	if err != nil || c.neighbors == nil || bySpread.complete {
		return spread, err
	}
	near, byNear, err := c.grow(ctx, k, noise, Vecchia, c.affordable(k), math.Inf(1))
	if bySpread.loss < byNear.loss+worthwhile {
		return spread, err
	}
	return near, err
}

// first returns the cheapest method to compare kernels with.
func (c *Chooser) first() Method {
	switch len(c.neighbors) {
	case 0:
		return Method{Inducing, c.points[0]}
	case 1:
		return Method{Vecchia, c.neighbors[0]}
	default:
		return Method{Vecchia, c.neighbors[0] / 2}
	}
}

// grow takes ever larger sizes of a method, each nearer to the exact GP, for as long as they pay and the loss is under a limit.
func (c *Chooser) grow(ctx context.Context, k *kernel.Kernel, noise float64, name string, sizes []int, limit float64) (Method, outcome, error) {
	method, best := Method{}, hopeless
	for i, size := range sizes {
		next, err := c.try(ctx, k, noise, Method{name, size})
		if pays := next.loss < best.loss-worthwhile || next.expected < best.expected-worthwhile/4; err != nil || i > 0 && !pays {
			return method, best, err
		}
		if method, best = (Method{name, size}), next; best.loss > limit || best.complete {
			break
		}
	}
	return method, best, nil
}
