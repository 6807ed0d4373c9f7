// Package large chooses, for data too many for the exact GP, an approximation, its size and the kernel, by
// how well they predict held-out rows. Every amount of work is set by sizes, never by a clock, so the same data give the same choice.
package large

import (
	"context"
	"errors"
	"math"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/vecchia"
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
	luck = 0.03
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
	losses    map[trial]float64
	complete  map[trial]bool // the inducing points explain all but a sliver, so the model is as good as exact
}

type trial struct {
	Method
	kernel string
	noise  float64
}

// New returns a chooser that keeps to what is given of a method. The mean is nil where it is learned.
func New(data gp.Data, mean *float64, given Method) *Chooser {
	c := &Chooser{data: data, mean: mean, losses: map[trial]float64{}, complete: map[trial]bool{}}
	c.points, c.neighbors = sizes(data.Len(), given)
	return c
}

// MostPoints returns how many inducing points so many rows can afford: they take a few seconds to condition on.
func MostPoints(rows int) int {
	return linalg.Padded(min(max(int(math.Sqrt(1e11/float64(rows))), 480), 1920))
}

func sizes(rows int, given Method) (points, neighbors []int) {
	points, neighbors = slices.Compact([]int{min(960, MostPoints(rows)), MostPoints(rows)}), []int{144, 288, 576}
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

// affordable lowers the last of several numbers of neighbours for a costly kernel, so that predictions stay quick.
func affordable(k *kernel.Kernel, neighbors []int) []int {
	if last := len(neighbors) - 1; last > 0 && k.Work() > 1.5*usualWork {
		return append(neighbors[:last:last], neighbors[last]*3/4)
	}
	return neighbors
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
	firstLoss, err := c.loss(ctx, k, noise, c.first())
	if err != nil {
		return Method{}, err
	}
	spread, spreadLoss, err := c.grow(ctx, k, noise, Inducing, c.points, firstLoss+within/2)
	if err != nil || c.neighbors == nil || c.complete[trial{spread, k.String(), noise}] {
		return spread, err
	}
	near, nearLoss, err := c.grow(ctx, k, noise, Vecchia, affordable(k, c.neighbors), math.Inf(1))
	if spreadLoss < nearLoss+worthwhile {
		return spread, err
	}
	return near, err
}

// first returns the cheapest method to compare kernels with.
func (c *Chooser) first() Method {
	if c.neighbors != nil {
		return Method{Vecchia, c.neighbors[0]}
	}
	return Method{Inducing, c.points[0]}
}

// grow takes ever larger sizes of a method for as long as they pay, unless its loss is hopeless.
func (c *Chooser) grow(ctx context.Context, k *kernel.Kernel, noise float64, name string, sizes []int, hopeless float64) (Method, float64, error) {
	best, least := Method{}, math.Inf(1)
	for i, size := range sizes {
		loss, err := c.loss(ctx, k, noise, Method{name, size})
		if err != nil || i > 0 && !(loss < least-worthwhile/2) {
			return best, least, err
		}
		if best, least = (Method{name, size}), loss; loss > hopeless || c.complete[trial{best, k.String(), noise}] {
			break
		}
	}
	return best, least, nil
}

// loss returns the held-out loss of a model, or +Inf if it has none.
func (c *Chooser) loss(ctx context.Context, k *kernel.Kernel, noise float64, method Method) (float64, error) {
	key := trial{method, k.String(), noise}
	if loss, known := c.losses[key]; known {
		return loss, nil
	}
	if c.holdout == nil {
		c.holdout = new(newHoldout(c.data))
	}
	posterior, err := c.condition(ctx, k, gp.Assumptions{Noise: noise, Mean: c.mean}, method)
	var loss float64
	if err == nil {
		p, ok := posterior.(*inducing.Posterior)
		c.complete[key] = ok && p.Missed() < sliver
		loss, err = c.holdout.loss(ctx, posterior, noise)
	}
	if errors.Is(err, linalg.ErrNotPositive) || math.IsNaN(loss) {
		loss, err = math.Inf(1), nil
	}
	c.losses[key] = loss
	return loss, err
}

// condition returns the posterior given the kept rows. For Vecchia's, a sample gives the mean well enough.
func (c *Chooser) condition(ctx context.Context, k *kernel.Kernel, assumed gp.Assumptions, method Method) (gp.Posterior, error) {
	const sampled = 960
	kept := c.holdout.kept
	if method.Name == Inducing {
		rows, err := inducing.Select(ctx, k, kept, assumed, method.Size, negligible)
		if err != nil {
			return nil, err
		}
		return inducing.Condition(ctx, k, kept, assumed, rows)
	}
	sample, err := exact.Condition(ctx, k, kept.Pick(gp.SampleRows(kept.Len(), sampled)), assumed)
	if err != nil {
		return nil, err
	}
	return vecchia.Restore(ctx, k, kept, assumed.Noise, method.Size, sample.Summary())
}
