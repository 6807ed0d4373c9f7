package learn

import (
	"cmp"
	"math"
	"slices"

	"gpserver/internal/model/gp"
)

// Peak is a period at which y has more power than at those around it.
type Peak struct {
	Period     float64
	Power      float64
	Prominence float64 // the power over the typical power nearby; pure noise seldom passes 3 + log(rows)
}

// clearPeak is the prominence that one point of a periodogram of noise passes once in 400 times.
const clearPeak = 6

// shortestPeriod is the limit under which a period on a regular grid is the alias of a longer one.
// Uneven rows have no such limit, and can show periods down to about their spacing.
func shortestPeriod(axis Axis) float64 { return 2 * max(axis.Finest, axis.Spacing/4) }

// periodCandidates returns the strongest peaks, then their multiples, since a peak may be a harmonic, and last the range.
func periodCandidates(data gp.Data, input int, axis Axis) []float64 {
	const kept = 6
	peaks := Peaks(data.X.Column(input), data.Y, axis)
	peaks = peaks[:min(len(peaks), kept)]
	var periods []float64
	for multiple := 1.0; multiple <= 4; multiple++ {
		for _, peak := range peaks[:min(len(peaks), kept/int(multiple))] {
			if period := multiple * peak.Period; period < 2*axis.Range {
				periods = append(periods, period)
			}
		}
	}
	return append(periods, axis.Range)
}

// Peaks returns the peaks of the periodogram of y along x. They alternate between the most
// prominent, which finds a season beside a strong trend, and the most powerful, which finds one with few cycles.
func Peaks(x, y []float64, axis Axis) []Peak {
	if axis.Distinct < 4 || IsConstant(y) {
		return nil
	}
	power := periodogram(x, y, axis)
	var peaks []Peak
	for i := oversampling / 2; i < len(power)-1; i++ {
		if power[i] > power[i-1] && power[i] >= power[i+1] {
			offset := (power[i-1] - power[i+1]) / (2 * (power[i-1] - 2*power[i] + power[i+1]))
			peaks = append(peaks, Peak{Period: oversampling * axis.Range / (float64(i) + offset), Power: power[i], Prominence: power[i] / background(power, i)})
		}
	}
	byPower := slices.Clone(peaks)
	slices.SortStableFunc(byPower, func(a, b Peak) int { return cmp.Compare(b.Power, a.Power) })
	slices.SortStableFunc(peaks, func(a, b Peak) int { return cmp.Compare(b.Prominence, a.Prominence) })
	var ranked []Peak
	for i := range min(len(peaks), 16) {
		for _, peak := range []Peak{peaks[i], byPower[i]} {
			if peak = unaliased(peak, peaks, axis); !slices.Contains(ranked, peak) {
				ranked = append(ranked, peak)
			}
		}
	}
	if len(ranked) > 0 && ranked[0].Prominence > clearPeak {
		whole := ranked[0]
		if whole.Period = fundamental(whole.Period, power, axis); whole != ranked[0] {
			ranked = slices.Insert(ranked, 1, unaliased(whole, peaks, axis))
		}
	}
	return ranked
}

// fundamental returns the multiple of a period whose harmonics together stand out most. A spike that
// repeats spreads its power evenly over many of them, and the tallest is then anyone's guess.
func fundamental(period float64, power []float64, axis Axis) float64 {
	const mostMultiples, clip = 32, 30
	best, bestScore := period, 0.0
	for multiple := 1.0; multiple <= mostMultiples && 2*multiple*period < axis.Range; multiple++ {
		step, excess, count := oversampling*axis.Range/(multiple*period), 0.0, 0.0
		for ; count < max(multiple, 6) && (count+1)*step < float64(len(power)-1); count++ {
			i := int(math.Round((count + 1) * step))
			excess += min(power[i]/background(power, i), clip) - 1
		}
		if score := excess / math.Sqrt(count); score > bestScore {
			best, bestScore = multiple*period, score
		}
	}
	return best
}

// unaliased returns the peak whose period a harmonic only disguises. On a daily grid, a period of 3.5 days
// can follow any weekly pattern, but 7 is the one that people mean. The peaks are in order of prominence.
func unaliased(harmonic Peak, peaks []Peak, axis Axis) Peak {
	const longest = 31                          // steps of the grid
	divides := func(short, long float64) bool { // to within a quarter of a cycle over the range
		return math.Abs(long/short-math.Round(long/short))*axis.Range/long < 0.25
	}
	for _, peak := range peaks {
		if !axis.Regular || peak.Prominence < clearPeak {
			break
		}
		whole := math.Round(peak.Period/axis.Spacing) * axis.Spacing
		onGrid := whole <= longest*axis.Spacing && whole > 1.5*harmonic.Period && axis.Range*math.Abs(1/whole-1/peak.Period) < 0.25
		if order := math.Round(whole / harmonic.Period); onGrid && divides(harmonic.Period, whole) && math.Mod(math.Round(whole/axis.Spacing), order) != 0 {
			return peak
		}
	}
	return harmonic
}
