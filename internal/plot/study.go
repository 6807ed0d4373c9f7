package plot

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Trial is the outcome of one trial of a study.
type Trial struct {
	Value  *float64 // nil unless it is complete
	Failed bool
}

// Study draws each trial's value, and the best so far. Positive values that span many decades get a log axis.
func Study(name string, maximize bool, trials []Trial, width int) *Figure {
	var numbers, values, failures []float64
	for i, trial := range trials {
		if trial.Value != nil {
			numbers, values = append(numbers, float64(i+1)), append(values, *trial.Value)
		} else if trial.Failed {
			failures = append(failures, float64(i+1))
		}
	}
	note := fmt.Sprintf("%s of %s trials complete.", counted(len(values)), counted(len(trials)))
	if len(values) > 0 {
		note += " The best value is " + rounded(bestSoFar(values, maximize)[len(values)-1]) + "."
	}
	y := axis{name: "value"}
	if covered := spanOf(values); covered.low > 0 && covered.high > 1000*covered.low {
		y = axis{name: "value (log scale)", ticks: powerTicks}
		for i, v := range values {
			values[i] = math.Log10(v)
		}
	}
	y.span = spanOf(values).padded(0.06)
	x := axis{name: "trial", span: span{0.5, float64(len(trials)) + 0.5}.padded(0.01), ticks: wholeTicks}
	best, trialColor := stroke(meanColor, 2), faded(faintInk, 0.8)
	f := &Figure{
		Title: name + ": best value by trial", notes: []string{note},
		legend: []legendEntry{{"trials", dotSwatch(trialColor)}, {"best so far", lineSwatch(best)}},
		panels: []panel{{x: x, y: y, layers: []layer{
			stairs(numbers, bestSoFar(values, maximize), float64(len(trials)), best), dots(pairs(numbers, values), trialColor), rug(failures),
		}}},
	}
	if failures != nil {
		f.legend = append(f.legend, legendEntry{"failed", rug([]float64{0.5})})
	}
	f.arrange(width, float64(width), 0.48)
	return f
}

func bestSoFar(values []float64, maximize bool) []float64 {
	best, seen := make([]float64, len(values)), nothing
	for i, v := range values {
		if seen = seen.with(v); maximize {
			best[i] = seen.high
		} else {
			best[i] = seen.low
		}
	}
	return best
}

// stairs draws each value level until the next one, and the last until end.
func stairs(x, y []float64, end float64, style draw.LineStyle) layer {
	var cornersX, cornersY []float64
	for i := range x {
		if i > 0 && y[i] == y[i-1] {
			continue
		}
		if i > 0 {
			cornersX[len(cornersX)-1] = x[i]
		}
		cornersX, cornersY = append(cornersX, x[i], end), append(cornersY, y[i], y[i])
	}
	return line(cornersX, cornersY, style)
}

// rug marks places along the bottom edge.
func rug(places []float64) layer {
	return func(a area) {
		for _, place := range places {
			foot := a.point(place, a.y.low)
			a.StrokeLines(stroke(alertColor, 2), []vg.Point{foot, foot.Add(vg.Point{Y: 10})})
		}
	}
}
