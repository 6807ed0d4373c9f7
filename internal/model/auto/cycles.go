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

// customary lists the periods, in rows, that evenly spaced numbers are likely to have exactly: they often count quarters, days, months or hours.
var customary = []float64{4, 7, 12, 24}

// cycle is a period that may be in the data.
type cycle struct {
	input      int
	period     float64
	exact      bool // the period is not learned
	prominence float64
}

// cycles lists the periods worth a try: the usual ones, the clearest peaks, and their multiples, since a peak may be a harmonic.
func (s *Search) cycles(ctx context.Context) ([]cycle, error) {
	const mostPeaks = 3
	residuals, err := s.residuals(ctx)
	if residuals == nil {
		return nil, err
	}
	var peaks, fresh, cycles []cycle
	for i, axis := range s.task.Axes {
		if !axis.Category && axis.Distinct >= fewestRows {
			peaks, cycles = append(peaks, s.peaksAlong(i, residuals)...), s.include(cycles, s.usual(i)...)
		}
	}
	slices.SortStableFunc(peaks, func(a, b cycle) int { return cmp.Compare(b.prominence, a.prominence) })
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

// peaksAlong returns the periods that stand out along an input: in the residuals, and for a series in y on all the rows.
func (s *Search) peaksAlong(input int, residuals []float64) (cycles []cycle) {
	axis, least := s.task.Axes[input], math.Log(float64(len(residuals)*len(s.task.Axes)))
	if _, known := s.peaks[input]; !s.isSeries(input) {
		least += 5
	} else if !known {
		s.peaks[input] = learn.Peaks(s.task.Data.X.Column(input), s.task.Data.Y, axis)
	}
	for _, peak := range slices.Concat(s.peaks[input], learn.Peaks(s.rows.Data.X.Column(input), residuals, axis)) {
		if peak.Prominence > least && peak.Period*fewestCycles <= axis.Range {
			cycles = append(cycles, cycle{input: input, period: peak.Period, prominence: peak.Prominence})
		}
	}
	return cycles
}

// usual returns the periods that an input's type suggests, and that its rows can show.
func (s *Search) usual(input int) (cycles []cycle) {
	axis := s.task.Axes[input]
	periods, unit, fewest := customary, axis.Spacing, fewestCycles
	if s.task.Data.Inputs[input].Type == gp.Time {
		periods, unit, fewest = calendar, 1, fewestCalendarCycles
	} else if !axis.Regular || !s.isSeries(input) {
		return nil
	}
	for _, period := range periods {
		if period *= unit; period > 2.5*axis.Spacing && period*fewest <= axis.Range {
			cycles = append(cycles, cycle{input: input, period: period, exact: true})
		}
	}
	return cycles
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

// include adds the cycles that neither the best kernel nor the list has. An exact period and a learned one near it both stay, to compete.
func (s *Search) include(cycles []cycle, more ...cycle) []cycle {
	for _, c := range more {
		near := func(o cycle) bool { return o.input == c.input && s.same(c.input, o.period, c.period) }
		if !slices.ContainsFunc(s.seasons(), near) && !slices.ContainsFunc(cycles, func(o cycle) bool { return near(o) && o.exact == c.exact }) {
			cycles = append(cycles, c)
		}
	}
	return cycles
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
