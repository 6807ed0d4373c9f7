package auto

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
)

// The fewest cycles that make a season. Any smooth curve looks like a cycle or two of something.
const (
	fewestCycles         = 2.5
	fewestCalendarCycles = 1.4
)

// calendar lists, in days, the periods that a time input is likely to have exactly.
var calendar = []float64{1, 7, 365.2425}

// sharpest bounds a season's length scale. Under it a periodic term only tells equal inputs from unequal ones.
var sharpest = kernel.Setting{Role: kernel.Lengthscale, Values: []kernel.Value{{Low: 0.1, High: 30}}}

// cycle is a period that may be in the data.
type cycle struct {
	input      int
	period     float64
	calendar   bool
	prominence float64
}

// addSeason scores each likely period once, and descends from the best. The stationary terms may have shrunk
// to follow the season themselves, so each period is also tried with those relaxed.
func (s *Search) addSeason(ctx context.Context) error {
	cycles, err := s.cycles(ctx)
	if err != nil {
		return err
	}
	var field []learn.Estimate
	for _, relax := range []float64{1, 8} {
		var proposals []proposal
		for _, c := range cycles {
			summands := s.summands()
			for i, summand := range summands {
				if isStationary(summand) {
					summands[i] = scaled(summand, kernel.Lengthscale, relax)
				}
			}
			proposals = append(proposals, s.propose(append(summands, s.season(c))...))
		}
		scored, err := s.rows.On(ctx, s.rows.Data).Score(ctx, s.starts(proposals))
		if err != nil {
			return err
		}
		slices.SortStableFunc(scored, func(a, b learn.Estimate) int { return cmp.Compare(s.candidate(a).Score, s.candidate(b).Score) })
		field = append(field, scored[:min(len(scored), 1)]...)
	}
	return s.race(ctx, field)
}

func (s *Search) season(c cycle) kernel.Expr {
	period := start(kernel.Period, c.period)
	if c.calendar {
		period = fixed(kernel.Period, c.period)
	}
	return term("periodic", s.on(c.input), start(kernel.Variance, min(0.2*s.best.Kernel.Level(), 30*s.unexplained)+s.best.Noise), period, sharpest)
}

// cycles lists periods that stand out in y along a series, or along any input in what the best kernel leaves unexplained.
func (s *Search) cycles(ctx context.Context) ([]cycle, error) {
	const mostPeaks = 3
	residuals, err := s.residuals(ctx)
	if residuals == nil {
		return nil, err
	}
	var peaks, cycles []cycle
	for i, axis := range s.task.Axes {
		if axis.Category || axis.Distinct < fewestRows {
			continue
		}
		if _, known := s.peaks[i]; !known && s.isSeries(i) {
			s.peaks[i] = learn.Peaks(s.task.Data.X.Column(i), s.task.Data.Y, axis)
		}
		least := math.Log(float64(len(residuals) * len(s.task.Axes)))
		if !s.isSeries(i) {
			least += 5
		}
		for _, peak := range slices.Concat(s.peaks[i], learn.Peaks(s.rows.Data.X.Column(i), residuals, axis)) {
			if peak.Prominence > least && peak.Period*fewestCycles <= axis.Range {
				peaks = append(peaks, cycle{input: i, period: peak.Period, prominence: peak.Prominence})
			}
		}
		for _, period := range calendar {
			if s.task.Data.Inputs[i].Type == gp.Time && period > 2.5*axis.Spacing && period*fewestCalendarCycles <= axis.Range {
				cycles = s.include(cycles, cycle{input: i, period: period, calendar: true})
			}
		}
	}
	slices.SortStableFunc(peaks, func(a, b cycle) int { return cmp.Compare(b.prominence, a.prominence) })
	var fresh []cycle
	for _, peak := range peaks {
		if len(fresh) < mostPeaks && !s.isHarmonic(peak) {
			fresh = s.include(fresh, peak)
		}
	}
	for _, peak := range fresh {
		for c := peak; c.period < 3.5*peak.period && c.period*fewestCycles <= s.task.Axes[c.input].Range; c.period += peak.period {
			cycles = s.include(cycles, c)
		}
	}
	return cycles, nil
}

// residuals returns the errors of predicting each row from the others, or nil if there are none to look at.
func (s *Search) residuals(ctx context.Context) ([]float64, error) {
	if s.rows.Data.Len() < fewestRows || s.best.Stop == learn.NothingToLearn {
		return nil, nil
	}
	left, err := s.LeaveOneOut(ctx)
	if err != nil {
		return nil, err
	}
	for i, y := range s.rows.Data.Y {
		left.Mean[i] = (y - left.Mean[i]) / math.Sqrt(left.Variance[i])
	}
	s.unexplained = stat.Mean(left.Variance, nil)
	return left.Mean, nil
}

// LeaveOneOut predicts each row in use from the others, with the best kernel.
func (s *Search) LeaveOneOut(ctx context.Context) (gp.LeftOut, error) {
	posterior, err := exact.Condition(ctx, s.best.Kernel, s.rows.Data, gp.Assumptions{Noise: s.best.Noise, Mean: s.task.Mean})
	if err != nil {
		return gp.LeftOut{}, err
	}
	return posterior.LeaveOneOut(ctx)
}

// same reports whether two periods stay within a third of a cycle of each other over an input's range.
func (s *Search) same(input int, a, b float64) bool {
	return s.task.Axes[input].Range*math.Abs(1/a-1/b) < 1.0/3
}

// include adds a cycle unless the list or the best kernel has it.
func (s *Search) include(cycles []cycle, c cycle) []cycle {
	if slices.ContainsFunc(slices.Concat(cycles, s.seasons()), func(o cycle) bool { return o.input == c.input && s.same(c.input, o.period, c.period) }) {
		return cycles
	}
	return append(cycles, c)
}

// isHarmonic reports whether a season of the best kernel can already follow a cycle.
func (s *Search) isHarmonic(c cycle) bool {
	const highest = 6
	return slices.ContainsFunc(s.seasons(), func(o cycle) bool {
		order := math.Round(o.period / c.period)
		return o.input == c.input && order >= 1 && order <= highest && s.same(c.input, o.period/order, c.period)
	})
}

// seasons lists the cycles of the best kernel.
func (s *Search) seasons() (cycles []cycle) {
	for i, t := range s.best.Kernel.Restart().Terms() {
		if period, ok := t.Setting(kernel.Period); ok {
			cycles = append(cycles, cycle{input: s.best.Kernel.TermInputs(i)[0], period: period.Values[0].Number})
		}
	}
	return cycles
}

// reshapeSeasons lets each steady season drift, grow, or differ with the other inputs.
func (s *Search) reshapeSeasons(ctx context.Context) error {
	for i := range s.summands() {
		season := s.summands()[i]
		if season.Op != kernel.Single || season.Term.Kind != "periodic" {
			continue
		}
		input := s.firstInput(season.Term)
		axis, one := s.task.Axes[input], fixed(kernel.Variance, 1)
		factors := []kernel.Expr{
			term("matern32", s.on(input), one, start(kernel.Lengthscale, 2*axis.Range)),
			kernel.Join(kernel.Sum, term("constant", nil, one), term("linear", s.on(input), start(kernel.Variance, 0.03/(axis.Spread*axis.Spread)))),
		}
		if others := s.names(func(j int) bool { return j != input }); others != nil {
			factors = append(factors, term("matern52", others, one))
		}
		var proposals []proposal
		for _, factor := range factors {
			proposals = append(proposals, s.replacing(i, kernel.Join(kernel.Product, season, factor)))
		}
		if err := s.try(ctx, proposals); err != nil {
			return err
		}
	}
	return nil
}
