package optimize

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
)

// quadratic is the local model of the function.
type quadratic struct {
	x, gradient []float64
	curvature   gp.Rows
	factor      linalg.Factor
}

// moveTo centres the model on x, and takes over the gradient and the curvature.
func (q *quadratic) moveTo(x, gradient []float64, curvature gp.Rows) {
	// A function of exp(x) bends at least about as much as it slopes, which the stand-in can miss.
	const bend = 0.1
	for i, g := range gradient {
		curvature.Row(i)[i] += bend * math.Abs(g)
	}
	before, slopeBefore := q.x, q.gradient
	q.x, q.gradient, q.curvature = x, gradient, curvature
	if before != nil {
		q.agree(floats.SubTo(make([]float64, len(x)), x, before), floats.SubTo(slopeBefore, gradient, slopeBefore))
	}
}

// agree is a BFGS update, which makes the curvature explain the change in the gradient over the last step.
// Powell's damping keeps it positive.
func (q *quadratic) agree(step, change []float64) {
	const least = 0.2
	modelled := q.times(step)
	assumed, seen := floats.Dot(step, modelled), floats.Dot(step, change)
	if !(assumed > 0) {
		return
	}
	if seen < least*assumed {
		share := (1 - least) * assumed / (assumed - seen)
		floats.Scale(share, change)
		floats.AddScaled(change, 1-share, modelled)
		seen = least * assumed
	}
	for i := range step {
		floats.AddScaled(q.curvature.Row(i), change[i]/seen, change)
		floats.AddScaled(q.curvature.Row(i), -modelled[i]/assumed, modelled)
	}
}

func (q *quadratic) times(v []float64) []float64 {
	product := make([]float64, len(v))
	for i := range product {
		product[i] = floats.Dot(q.curvature.Row(i), v)
	}
	return product
}

// step returns the next point to try, with no variable moved by more than radius, and the gain that the model expects there.
func (q *quadratic) step(lower, upper []float64, radius float64) (x []float64, expected float64) {
	steepest := floats.Norm(q.gradient, math.Inf(1))
	if steepest == 0 || math.IsNaN(floats.Sum(q.gradient)) {
		return q.x, floats.Sum(q.gradient)
	}
	// Bisect for the least damping that keeps within the radius.
	var best []float64
	tooLittle, enough := 1e-9*min(steepest, 1), 2*floats.Norm(q.gradient, 2)/radius
	for damping := tooLittle; enough > 1.3*tooLittle; damping = math.Sqrt(tooLittle * enough) {
		if step := q.damped(lower, upper, damping); step != nil && floats.Norm(step, math.Inf(1)) <= radius {
			best, enough = step, damping
		} else {
			tooLittle = damping
		}
	}
	if best == nil {
		return q.x, math.NaN()
	}
	x = slices.Clone(q.x)
	for i := range x {
		x[i] = min(max(x[i]+best[i], lower[i]), upper[i])
	}
	return x, -floats.Dot(best, q.gradient) - floats.Dot(best, q.times(best))/2
}

// damped minimises the model plus damping·|step|²/2. It walks towards the minimum, and holds each variable
// at the bound that it meets. It returns nil if the damping is too little to factorise.
func (q *quadratic) damped(lower, upper []float64, damping float64) []float64 {
	step := make([]float64, len(q.x))
	var free []int
	for i, g := range q.gradient {
		if blocked := q.x[i] <= lower[i] && g >= 0 || q.x[i] >= upper[i] && g <= 0; !blocked {
			free = append(free, i)
		}
	}
	for len(free) > 0 {
		direction := q.newton(free, step, damping)
		if direction == nil {
			return nil
		}
		reach, met := 1.0, -1
		for j, i := range free {
			room := upper[i] - q.x[i] - step[i]
			if direction[j] < 0 {
				room = q.x[i] + step[i] - lower[i]
			}
			if room < reach*math.Abs(direction[j]) {
				reach, met = max(room, 0)/math.Abs(direction[j]), j
			}
		}
		for j, i := range free {
			step[i] += reach * direction[j]
		}
		if met < 0 {
			break
		}
		free = slices.Delete(free, met, met+1)
	}
	return step
}

// newton returns the way from step to the damped model's minimum over the free variables.
func (q *quadratic) newton(free []int, step []float64, damping float64) []float64 {
	err := q.factor.Factorize(context.Background(), len(free), linalg.PivotTolerance, linalg.FillByRow(len(free), func(i int, row []float64) {
		for j := range row {
			row[j] = q.curvature.Row(free[i])[free[j]]
		}
		row[i] += damping
	}))
	if err != nil {
		return nil
	}
	direction := make([]float64, linalg.Padded(len(free)))
	for j, i := range free {
		direction[j] = -q.gradient[i] - floats.Dot(q.curvature.Row(i), step) - damping*step[i]
	}
	q.factor.SolveVecs(direction)
	q.factor.SolveVecsT(direction)
	return direction
}
