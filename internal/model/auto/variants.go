package auto

import (
	"cmp"
	"math"
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
)

// Change makes a start for a kernel like an estimate's, and reports whether it applies.
type Change func(learn.Estimate) (learn.Estimate, bool)

// change turns a way to propose kernels into a Change that takes the first.
func change(propose func(s *Search) []proposal) Change {
	return func(e learn.Estimate) (learn.Estimate, bool) {
		s := &Search{task: e.Learner.Task, rows: e.Learner.Task, best: Candidate{Estimate: e}}
		if starts := s.starts(propose(s)); len(starts) > 0 {
			return starts[0], true
		}
		return e, false
	}
}

// broadest returns the index of the last stationary summand with the most number and time inputs, or -1.
func (s *Search) broadest() int {
	best, most := -1, 1
	for i, summand := range s.summands() {
		count := len(s.names(func(j int) bool {
			return !s.task.Axes[j].Category && (summand.Term.On == nil || slices.Contains(summand.Term.On, s.task.Data.Inputs[j].Name))
		}))
		if isStationary(summand) && count >= most {
			best, most = i, count
		}
	}
	return best
}

// Smoother moves the main stationary term so many rungs up the ladder from Matérn 1/2 to RBF, or down.
func Smoother(rungs int) Change {
	return change(func(s *Search) []proposal {
		i := s.broadest()
		if i < 0 {
			return nil
		}
		rung := slices.Index(ladder, s.summands()[i].Term.Kind) + rungs
		return slices.DeleteFunc(s.smoothnesses(i), func(p proposal) bool {
			return slices.Index(ladder, p.expr.Operands(kernel.Sum)[i].Term.Kind) != rung
		})
	})
}

// Split gives the main stationary term a partner on another scale: a smooth one if it is rough, and a rough one if not.
func Split() Change {
	return change(func(s *Search) []proposal {
		i := s.broadest()
		if i < 0 {
			return nil
		}
		main := s.summands()[i]
		if alike := slices.DeleteFunc(s.summands(), func(e kernel.Expr) bool { return !isStationary(e) || !slices.Equal(e.Term.On, main.Term.On) }); len(alike) > 1 {
			return nil
		}
		if main.Term.Kind == ladder[0] {
			return []proposal{s.replacing(i, as("matern32", scaled(scaled(main, kernel.Lengthscale, 0.1), kernel.Variance, 0.1)), main)}
		}
		share := min(s.best.Noise/s.best.Kernel.Level(), 0.3) + 1e-6
		return []proposal{s.replacing(i, main, as("matern32", scaled(scaled(main, kernel.Lengthscale, 0.2), kernel.Variance, share)))}
	})
}

// RoughBackground applies to maps with several scales or a trend. It puts in their place Matérn 1/2, with RBF for the finest detail.
// The long scales decide what wide gaps are filled with. A rough one follows the land around a gap, and the others a shape from afar.
func RoughBackground() Change {
	return change(func(s *Search) []proposal {
		numbers := s.names(func(i int) bool { return s.task.Data.Inputs[i].Type == gp.Number })
		var scales, rest []kernel.Expr
		for _, e := range s.summands() {
			onMap := !slices.ContainsFunc(e.Term.On, func(name string) bool { return !slices.Contains(numbers, name) })
			if isStationary(e) && e.Term.On == nil {
				scales = append(scales, e)
			} else if !onMap || !isStationary(e) && e.Term.Kind != "linear" && e.Term.Kind != "wiener" {
				rest = append(rest, e)
			}
		}
		done := len(scales) == 2 && len(rest)+2 == len(s.summands()) && scales[0].Term.Kind == ladder[0] && scales[1].Term.Kind == "rbf"
		if len(numbers) < 2 || len(numbers) > 3 || scales == nil || len(rest)+1 == len(s.summands()) || done {
			return nil
		}
		finest := slices.MinFunc(scales, func(a, b kernel.Expr) int { return cmp.Compare(volume(a), volume(b)) })
		background := as(ladder[0], scaled(scaled(finest, kernel.Lengthscale, 30), kernel.Variance, 5))
		return []proposal{s.propose(append(rest, background, as("rbf", scaled(scaled(finest, kernel.Lengthscale, 0.5), kernel.Variance, 0.5)))...)}
	})
}

// volume returns the logarithm of the product of a term's length scales.
func volume(e kernel.Expr) (sum float64) {
	lengthscale, _ := e.Term.Setting(kernel.Lengthscale)
	for _, value := range lengthscale.Values {
		sum += math.Log(value.Number)
	}
	return sum
}
