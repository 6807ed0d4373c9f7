package study

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

// climber ascends by projected gradient steps of Barzilai and Borwein's length. Such steps do best
// if they may lose a little, so each need only beat the worst of the last few.
type climber struct {
	x, gradient []float64
	recent      []float64 // scores, the present one last
	rate        float64   // the step for a unit of gradient, both in strides
	best        []float64
	bestScore   float64
}

const (
	firstStep  = 0.05 // in strides
	remembered = 5    // scores
	leastGain  = 2e-4 // that a step must promise, as a share of the worth
)

// climb returns the summit above each start. All move together, so that they share each pass over the factor.
// An axis of stride 0 is held, and whole numbers are treated as any others.
func (a *acquisition) climb(ctx context.Context, r region, starts gp.Rows, steps int) (gp.Rows, error) {
	climbers := make([]*climber, starts.Len())
	for i := range climbers {
		climbers[i] = &climber{best: starts.Row(i), bestScore: math.Inf(-1)}
	}
	moving, x := slices.Clone(climbers), starts
	for step := 0; step < steps && len(moving) > 0; step++ {
		s, err := a.evaluate(ctx, x, true)
		if err != nil {
			return gp.Rows{}, err
		}
		x = gp.Rows{Width: x.Width, Values: make([]float64, 0, len(x.Values))}
		still := moving[:0]
		for i, c := range moving {
			c.arrive(r, s.x.Row(i), s.score[i], s.gradient.Row(i))
			if next, promise := c.aim(r); promise > leastGain {
				still, x.Values = append(still, c), append(x.Values, next...)
			}
		}
		moving = still
	}
	summits := gp.Rows{Width: starts.Width}
	for _, c := range climbers {
		summits.Values = append(summits.Values, c.best...)
	}
	return summits, nil
}

// arrive takes a step that has been scored, or shortens it.
func (c *climber) arrive(r region, x []float64, score float64, gradient []float64) {
	if c.x != nil && !(score > floats.Min(c.recent)) {
		c.rate /= 5
		return
	}
	var steepest, length, bend float64
	for j, a := range r {
		steepest = max(steepest, math.Abs(gradient[j]*a.stride))
		if c.x != nil && a.stride > 0 {
			moved := x[j] - c.x[j]
			length += moved / a.stride * moved / a.stride
			bend -= moved * (gradient[j] - c.gradient[j])
		}
	}
	switch {
	case c.x == nil:
		c.rate = firstStep / steepest
	case bend > 0:
		c.rate = length / bend
	default:
		c.rate *= 4
	}
	c.x, c.gradient, c.recent = x, gradient, append(c.recent[max(len(c.recent)+1-remembered, 0):], score)
	if score > c.bestScore {
		c.best, c.bestScore = x, score
	}
}

// aim returns the next point, and the gain that the gradient promises there, which is NaN on a flat.
func (c *climber) aim(r region) (x []float64, promise float64) {
	x = slices.Clone(c.x)
	for j, a := range r {
		if a.stride > 0 && a.levels == 0 {
			x[j] = min(max(x[j]+c.rate*(c.gradient[j]*a.stride)*a.stride, a.low), a.high)
			promise += (x[j] - c.x[j]) * c.gradient[j]
		}
	}
	return x, promise
}
