package auto

import (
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

// RoughBackground applies to maps with two scales. It makes the longer one Matérn 1/2, in place of any straight trend.
// That scale decides what wide gaps are filled with. A rough one follows the land around a gap, and the others a shape from afar.
func RoughBackground() Change {
	return change(func(s *Search) []proposal {
		numbers := s.names(func(i int) bool { return s.task.Data.Inputs[i].Type == gp.Number })
		summands := slices.DeleteFunc(s.summands(), func(e kernel.Expr) bool {
			return e.Term.Kind == "linear" && (e.Term.On == nil || slices.Contains(numbers, e.Term.On[0]))
		})
		longest, reach, scales := 0, 0.0, 0
		for i, summand := range summands {
			if lengthscale, _ := summand.Term.Setting(kernel.Lengthscale); isStationary(summand) && summand.Term.On == nil {
				volume := 0.0
				for _, value := range lengthscale.Values {
					volume += math.Log(value.Number)
				}
				if scales++; scales == 1 || volume > reach {
					longest, reach = i, volume
				}
			}
		}
		if len(numbers) < 2 || len(numbers) > 3 || scales < 2 {
			return nil
		}
		if summands[longest].Term.Kind != ladder[0] {
			summands[longest] = as(ladder[0], scaled(summands[longest], kernel.Lengthscale, 4))
		} else if len(summands) == len(s.summands()) {
			return nil
		}
		return []proposal{s.propose(summands...)}
	})
}
