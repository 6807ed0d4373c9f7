// Package learn finds the hyperparameters that minimise a negative log marginal likelihood.
//
// It works with the logarithms of the kernel's learned parameters followed by that of the noise.
// Their starts, bounds and prior all come from the data.
package learn

import (
	"math"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Task is what stays the same for every kernel that is tried on a data set.
type Task struct {
	Data  gp.Data
	Axes  []Axis
	Noise kernel.Value // fixed at 0 where the rows bring their own
	Mean  *float64     // nil to learn it
	// Weak says whether a kernel with so many learned hyperparameters gets the weak prior. Nil means never.
	Weak func(hyperparameters int) bool
	// Watch, if set, hears of each evaluation, from any goroutine.
	Watch func(rows int, nlml float64)
}

// Learner learns one kernel's parameters on a Task.
type Learner struct {
	Task
	kernel    *kernel.Kernel
	level     float64 // of y
	varies    bool    // false where y holds nothing to learn from
	variables []variable
	scalers   []int // the variables that together scale the whole covariance, if any do
	weak      bool
}

// variable describes one logarithm.
type variable struct {
	typical      float64
	lower, upper float64
	centre       float64 // of the weak prior
	width        float64 // its standard deviation
	dense        float64 // the start that suits a function that changes between neighbouring rows
}

// New returns a learner for the parameters of k.
func New(task Task, k *kernel.Kernel) *Learner {
	l := &Learner{Task: task, kernel: k}
	l.level, l.varies = targetLevel(task.Data.Y, task.Mean)
	if !l.varies && task.Noise.Number > 0 {
		l.level = task.Noise.Number
	}
	balanced := k.Balanced(l.level).Values()
	for i, p := range k.Learned() {
		l.variables = append(l.variables, l.describe(p, balanced[i]).within(p.Value))
	}
	noise := around(0.12*l.level, 1e-14, 1e4).prior(4, 1.5).within(task.Noise)
	if task.Noise.Fixed {
		noise = variable{width: math.Inf(1)}
	}
	l.variables = append(l.variables, noise)

	if l.scalers = k.Scalers(); l.scalers != nil && !task.Noise.Fixed {
		l.scalers = append(l.scalers, l.noise())
	} else if task.Noise.Number > 0 || task.Data.Noise != nil {
		l.scalers = nil
	}
	l.weak = task.Weak != nil && l.Count() > 0 && task.Weak(l.Count())
	return l
}

// noise returns the index of the noise's variable. A fixed noise has one too, which cannot move.
func (l *Learner) noise() int { return len(l.variables) - 1 }

// Count returns the number of learned hyperparameters.
func (l *Learner) Count() int {
	if l.Noise.Fixed {
		return l.noise()
	}
	return len(l.variables)
}

// HasPrior reports whether the weak prior applies.
func (l *Learner) HasPrior() bool { return l.weak }

// around describes a variable, with no prior, by its typical value and the factors to its bounds.
func around(typical, below, above float64) variable {
	t := math.Log(typical)
	return variable{typical: t, centre: t, dense: t, lower: t + math.Log(below), upper: t + math.Log(above), width: math.Inf(1)}
}

// prior gives the variable a log-normal prior whose median is a multiple of its typical value. The
// multiples lean towards more noise and more signal, without which a few rows give too narrow intervals.
func (v variable) prior(multiple, width float64) variable {
	v.centre, v.width = v.typical+math.Log(multiple), width
	return v
}

func (l *Learner) describe(p kernel.Parameter, balanced float64) variable {
	switch {
	case p.Role == kernel.Variance && len(l.kernel.Summands()) > 1: // summands often differ in size by orders of magnitude
		return around(balanced, 1e-12, 1e8).prior(1, 3)
	case p.Role == kernel.Variance:
		return around(1.5*balanced, 1e-12, 1e8).prior(2, 0.7)
	case p.Role == kernel.Alpha:
		return around(1, 1e-2, 1e4).prior(1, 1.5)
	case p.Role == kernel.Period:
		axis := l.Axes[p.Inputs[0]]
		v := around(axis.Range, 1, 100)
		v.lower = min(math.Log(shortestPeriod(axis)), v.typical)
		return v
	case !p.HasUnit():
		return around(1, 0.02, 1e3).prior(0.7, 1.2)
	default:
		return l.lengthscale(p)
	}
}

// lengthscale starts where typical pairs of rows are about one length apart, however many inputs there are.
func (l *Learner) lengthscale(p kernel.Parameter) variable {
	dimensions, rows := 0.0, float64(l.Data.Len())
	for _, input := range l.kernel.TermInputs(p.Term) {
		if !l.Axes[input].Constant {
			dimensions++
		}
	}
	var spread, spacing, size float64
	finest := math.Inf(1)
	for _, input := range p.Inputs {
		axis := l.Axes[input]
		if size = max(size, math.Abs(axis.Low)); axis.Constant && !axis.Category {
			continue
		}
		spread += math.Pow(max(axis.Spread, axis.Spacing/2), 2) / float64(len(p.Inputs))
		spacing = max(spacing, axis.Spacing, axis.Spread*math.Pow(rows, -1/max(dimensions, 1)))
		finest = min(finest, axis.Finest)
	}
	if spread == 0 { // nothing can be learned of a constant input, so it is given no say
		return around(1e6*max(size, 1), 1, 1)
	}
	v := around(0.8*math.Sqrt(spread*max(dimensions, 1)), 1, 1e5).prior(1.5, 0.8*math.Pow(max(dimensions/3, 1), 0.25))
	if l.kernel.Terms() > 1 { // and so do their length scales
		v.width = 2.5
	}
	v.lower, v.dense = min(math.Log(finest/10), v.typical), min(math.Log(3*spacing), v.typical)
	return v
}

// within applies the start and bounds that the user wrote.
func (v variable) within(written kernel.Value) variable {
	if written.High > 0 {
		v.lower, v.upper = math.Log(written.Low), math.Log(written.High)
	}
	if written.Number > 0 {
		v.typical, v.dense = math.Log(written.Number), math.Log(written.Number)
		if written.High == 0 && (v.typical < v.lower || v.typical > v.upper) {
			v.lower, v.upper = min(v.lower, v.typical-1), max(v.upper, v.typical+1)
		}
	}
	v.centre = v.clamp(v.centre)
	return v
}

func (v variable) clamp(x float64) float64 { return min(max(x, v.lower), v.upper) }
