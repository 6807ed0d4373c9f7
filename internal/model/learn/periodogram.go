package learn

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// oversampling is how many points of the periodogram there are to one cycle over the range.
const oversampling = 8

func mostFrequencies(rows int) int { return min(4*oversampling*rows, 1<<19) }

// PeaksBytes bounds the memory of Peaks: a grid of up to 8 points to a frequency, and the FFT's copies of it.
func PeaksBytes(rows int) int64 { return 8 * 5 * min(8*int64(mostFrequencies(rows)), 1<<21) }

// periodogram returns the power at each frequency i/(oversampling·range), to just past the shortest period's. It removes
// a quadratic trend, tapers the ends, and spreads the rows onto a fine grid for one FFT.
func periodogram(x, y []float64, axis Axis) []float64 {
	count := min(int(oversampling*axis.Range/shortestPeriod(axis)), mostFrequencies(len(x))) + 3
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
