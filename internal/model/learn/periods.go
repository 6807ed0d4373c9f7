package learn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

// Peak is a period at which y has more power than at those around it.
type Peak struct {
	Period     float64
	Power      float64
	Prominence float64 // the power over the typical power nearby; pure noise seldom passes 3 + log(rows)
}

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
	return ranked
}

// unaliased returns the peak whose period a harmonic only disguises. On a daily grid, a period of 3.5 days
// can follow any weekly pattern, but 7 is the one that people mean. The peaks are in order of prominence.
func unaliased(harmonic Peak, peaks []Peak, axis Axis) Peak {
	const clear, longest = 6, 31                // prominence; steps of the grid
	divides := func(short, long float64) bool { // to within a quarter of a cycle over the range
		return math.Abs(long/short-math.Round(long/short))*axis.Range/long < 0.25
	}
	for _, peak := range peaks {
		if !axis.Regular || peak.Prominence < clear {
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

// oversampling is how many points of the periodogram there are to one cycle over the range.
const oversampling = 8

// periodogram returns the power at each frequency i/(oversampling·range), to just past the shortest period's. It removes
// a quadratic trend, tapers the ends, and spreads the rows onto a fine grid for one FFT.
func periodogram(x, y []float64, axis Axis) []float64 {
	const largestGrid = 1 << 21
	count := min(int(oversampling*axis.Range/shortestPeriod(axis)), 8*oversampling*len(x), largestGrid/4) + 3
	grid := make([]float64, 1<<bits.Len(uint(4*count-16)))
	u := make([]float64, len(x))
	for i := range u {
		u[i] = (x[i] - axis.Low) / axis.Range
	}
	for i, residual := range detrend(u, y) {
		const ramp = 0.2
		taper := math.Sin(math.Pi / 2 * min(u[i]/ramp, (1-u[i])/ramp, 1))
		at, share := math.Modf(u[i] * float64(len(grid)) / oversampling)
		grid[int(at)] += residual * taper * taper * (1 - share)
		grid[int(at)+1] += residual * taper * taper * share
	}
	power := make([]float64, count)
	for i, c := range fourier.NewFFT(len(grid)).Coefficients(nil, grid)[:count] {
		power[i] = real(c)*real(c) + imag(c)*imag(c)
	}
	return power
}

// detrend returns what is left of y after the least-squares quadratic in u.
func detrend(u, y []float64) []float64 {
	residual := slices.Clone(y)
	var basis [][]float64
	for next := slices.Repeat([]float64{1}, len(u)); len(basis) < 3; next = floats.MulTo(make([]float64, len(u)), next, u) {
		for _, earlier := range basis {
			floats.AddScaled(next, -floats.Dot(next, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(next, 2), next)
		floats.AddScaled(residual, -floats.Dot(residual, next), next)
		basis = append(basis, next)
	}
	return residual
}

// background estimates the mean power near point i from a median, which peaks do not move.
func background(power []float64, i int) float64 {
	reach := min(max(i/oversampling/2, 8), 40)
	near := make([]float64, 0, 2*reach+1)
	for j := i - reach*oversampling; j <= i+reach*oversampling; j += oversampling {
		if j > 0 && j < len(power) {
			near = append(near, power[j])
		}
	}
	slices.Sort(near)
	return max(near[len(near)/2]/math.Ln2, power[i]*1e-12)
}
