package auto

import (
	"context"
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// ladder lists the stationary kinds from rough to smooth.
var ladder = []string{"matern12", "matern32", "matern52", "rbf"}

func term(kind string, on []string, settings ...kernel.Setting) kernel.Expr {
	return kernel.Expr{Term: kernel.Term{Kind: kind, On: on, Settings: settings}}
}

func start(role kernel.Role, value float64) kernel.Setting {
	return kernel.Setting{Role: role, Values: []kernel.Value{{Number: value}}}
}

func fixed(role kernel.Role, value float64) kernel.Setting {
	return kernel.Setting{Role: role, Values: []kernel.Value{{Number: value, Fixed: true}}}
}

func isStationary(e kernel.Expr) bool {
	return e.Op == kernel.Single && slices.Contains(ladder, e.Term.Kind)
}

// scaled returns a term with the starts of one parameter multiplied by a factor.
func scaled(e kernel.Expr, role kernel.Role, factor float64) kernel.Expr {
	e.Term.Settings = slices.Clone(e.Term.Settings)
	for i, setting := range e.Term.Settings {
		if setting.Role == role {
			e.Term.Settings[i].Values = slices.Clone(setting.Values)
			for j := range setting.Values {
				e.Term.Settings[i].Values[j].Number *= factor
			}
		}
	}
	return e
}

func as(kind string, e kernel.Expr) kernel.Expr {
	e.Term.Kind = kind
	return e
}

// replacing proposes the best kernel with summand i replaced by any number of others.
func (s *Search) replacing(i int, others ...kernel.Expr) proposal {
	return s.propose(slices.Replace(s.summands(), i, i+1, others...)...)
}

func (s *Search) withoutEach() (proposals []proposal) {
	if count := len(s.summands()); count > 1 {
		for i := range count {
			proposals = append(proposals, s.replacing(i))
		}
	}
	return proposals
}

// smoothnesses proposes each other smoothness for summand i. A rougher kind needs a longer length scale for the same reach.
func (s *Search) smoothnesses(i int) (proposals []proposal) {
	summand := s.summands()[i]
	if !isStationary(summand) {
		return nil
	}
	reach := []float64{4, 1.4, 1, 0.65}
	for rung, kind := range ladder {
		if kind != summand.Term.Kind {
			factor := reach[rung] / reach[slices.Index(ladder, summand.Term.Kind)]
			proposals = append(proposals, s.replacing(i, as(kind, scaled(summand, kernel.Lengthscale, factor))))
		}
	}
	return proposals
}

// walks proposes, for each series, a random walk with and without drift in place of all its stationary terms and trend.
// The data seldom tell a walk from those. It then wins by having fewer parameters, and its intervals never stop widening.
func (s *Search) walks() (proposals []proposal) {
	for _, input := range s.series() {
		axis, rate := s.task.Axes[input], 0.0
		rest := slices.DeleteFunc(s.summands(), func(e kernel.Expr) bool {
			if !slices.Equal(e.Term.On, s.on(input)) || !isStationary(e) && e.Term.Kind != "linear" {
				return false
			}
			if lengthscale, ok := e.Term.Setting(kernel.Lengthscale); ok {
				variance, _ := e.Term.Setting(kernel.Variance)
				rate += variance.Values[0].Number / lengthscale.Values[0].Number
			}
			return true
		})
		if rate > 0 {
			// An origin on the first row would let a learned mean explain that row perfectly.
			rest = append(rest, term("wiener", s.on(input), start(kernel.Variance, rate), fixed(kernel.Origin, axis.Low-axis.Range/50)))
			proposals = append(proposals, s.propose(rest...), s.propose(append(rest, term("linear", s.on(input)))...))
		}
	}
	return proposals
}

// series lists the first few inputs that people may forecast along.
func (s *Search) series() (inputs []int) {
	const most = 2
	for i, axis := range s.task.Axes {
		if !axis.Constant && s.isSeries(i) && len(inputs) < most {
			inputs = append(inputs, i)
		}
	}
	return inputs
}

func (s *Search) firstInput(t kernel.Term) int {
	return slices.IndexFunc(s.task.Data.Inputs, func(input gp.Input) bool { return t.On == nil || input.Name == t.On[0] })
}

// names returns the names of the inputs that vary and pass a test.
func (s *Search) names(test func(i int) bool) (names []string) {
	for i, input := range s.task.Data.Inputs {
		if !s.task.Axes[i].Constant && test(i) {
			names = append(names, input.Name)
		}
	}
	return names
}

// isSeries reports whether people may forecast along an input: it is a time, or one of very few numbers.
func (s *Search) isSeries(i int) bool {
	numbers := s.names(func(j int) bool { return !s.task.Axes[j].Category })
	return !s.task.Axes[i].Category && (s.task.Data.Inputs[i].Type == gp.Time || len(numbers) == 1 || s.task.Axes[i].Regular && len(numbers) <= 3)
}

// on returns the on= of a term for one input, which a model with no other input does without.
func (s *Search) on(i int) []string {
	if len(s.task.Axes) == 1 {
		return nil
	}
	return []string{s.task.Data.Inputs[i].Name}
}

// addTerm tries a straight trend, a longer and a shorter scale, and effects of their own for a series and for the categories.
func (s *Search) addTerm(ctx context.Context) error {
	const fewInputs = 10
	summands, level := s.summands(), s.best.Kernel.Level()
	has := func(kind string, on []string) bool {
		return slices.ContainsFunc(summands, func(e kernel.Expr) bool {
			return (e.Term.Kind == kind || isStationary(e) && kind != "linear") && slices.Equal(e.Term.On, on)
		})
	}
	var proposals []proposal
	add := func(kind string, on []string) {
		if !has(kind, on) {
			proposals = append(proposals, s.propose(append(s.summands(), term(kind, on))...))
		}
	}
	for _, input := range s.series() {
		add("linear", s.on(input))
		add("matern52", s.on(input))
	}
	if categories := s.names(func(i int) bool { return s.task.Axes[i].Category }); categories != nil && len(categories) < len(s.task.Axes) {
		add("rbf", categories)
	}
	if i := slices.IndexFunc(summands, isStationary); i >= 0 && len(s.names(func(int) bool { return true })) <= fewInputs {
		long := as("matern52", scaled(summands[i], kernel.Lengthscale, 8))
		short := as("matern12", scaled(scaled(summands[i], kernel.Lengthscale, 0.05), kernel.Variance, min(s.best.Noise/level, 0.3)+1e-6))
		proposals = append(proposals, s.replacing(i, long, scaled(summands[i], kernel.Variance, 0.1)), s.replacing(i, summands[i], short))
	}
	return s.try(ctx, proposals)
}
