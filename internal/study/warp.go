package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// warp is a rising map from losses to values of mean 0 and variance 1. It keeps small excesses over the least loss
// in proportion, and takes large ones by their logarithm, so that a few terrible trials do not flatten all the rest.
type warp struct {
	least, knee  float64 // the excess is counted in knees
	logs         int     // how many times log(1 + ·) is applied to it
	centre, unit float64
}

// warps returns the candidates for some losses, from straight to most bent. Losses are halved throughout, so that their differences are finite.
func warps(losses []float64) []warp {
	sorted := slices.Compact(slices.Sorted(slices.Values(losses)))
	least := sorted[0] / 2
	span, typical := sorted[len(sorted)-1]/2-least, sorted[len(sorted)/2]/2-least
	if span == 0 {
		return []warp{{least: least, knee: 1, unit: 1}}
	}
	typical = max(typical, 1e-290*span, 1e-320)
	all := []warp{{knee: span}, {knee: typical, logs: 1}, {knee: typical / 10, logs: 1}, {knee: typical, logs: 2}}
	for i := range all {
		w := &all[i]
		w.least, w.unit = least, 1
		values, _ := w.apply(losses)
		w.centre, w.unit = stat.PopMeanStdDev(values, nil)
	}
	return all
}

// apply returns the warped losses, and the sum of the logarithms of the map's slopes, by which likelihoods on different warps compare.
func (w warp) apply(losses []float64) (values []float64, stretch float64) {
	values = make([]float64, len(losses))
	for i, loss := range losses {
		values[i] = (loss/2 - w.least) / w.knee
	}
	for range w.logs {
		for i, value := range values {
			values[i] = math.Log1p(value)
		}
		stretch -= floats.Sum(values)
	}
	floats.AddConst(-w.centre, values)
	floats.Scale(1/w.unit, values)
	return values, stretch - float64(len(values))*(math.Log(w.knee)+math.Log(w.unit))
}

// invert returns the loss that has a value.
func (w warp) invert(value float64) float64 {
	excess := value*w.unit + w.centre
	for range w.logs {
		excess = math.Expm1(excess)
	}
	return min(max(2*(w.least+excess*w.knee), -math.MaxFloat64), math.MaxFloat64)
}
