package plot

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

// LeftOut holds predictions of training rows, each from all the others.
type LeftOut struct {
	Rows                  []int // which rows; nil means all
	Mean                  []float64
	Z                     []float64 // standardised residuals
	RMSE, Level, Coverage float64
}

// Calibration draws how near the predictions come, and whether their intervals hold as many rows as they claim.
func Calibration(data gp.Data, left LeftOut, width int) *Figure {
	observed, rows := data.Y, counted(data.Len())
	if left.Rows != nil {
		observed, rows = data.Pick(left.Rows).Y, counted(len(left.Rows))+" of "+rows
	}
	values := spanOf(observed).with(left.Mean...).padded(0.04)
	ends, ideal := []float64{values.low, values.high}, stroke(alertColor, 1, 5, 4)
	accuracy := panel{
		title: "accuracy", x: axis{name: "predicted " + data.Target, span: values}, y: axis{name: "observed " + data.Target, span: values},
		layers: []layer{dots(pairs(left.Mean, observed), dataColor), line(ends, ends, ideal)},
	}
	claimed, held, chance := coverage(left.Z)
	levels := span{0, 100}.padded(0.03)
	honesty := panel{
		title: "calibration", x: axis{name: "level of the interval, %", span: levels}, y: axis{name: "rows inside it, %", span: levels},
		layers: []layer{fill(claimed, chance, yColor), line([]float64{0, 100}, []float64{0, 100}, ideal), line(claimed, held, stroke(meanColor, 2))},
	}
	f := &Figure{
		Title: data.Target + ", with each row left out in turn",
		notes: []string{fmt.Sprintf("%s rows. RMSE %s. The %s intervals hold %.1f%% of them. Below the ideal, intervals are too narrow.",
			rows, rounded(left.RMSE), percent(left.Level), 100*left.Coverage)},
		legend: []legendEntry{
			{"rows", dotSwatch(dataColor)}, {"ideal", lineSwatch(ideal)}, {"coverage", lineSwatch(stroke(meanColor, 2))}, {"within chance", fillSwatch(yColor)},
		},
		panels: []panel{accuracy, honesty},
	}
	f.arrange(width, 320, 0.85)
	return f
}

// coverage returns, in per cent, each level, the share of residuals within it, and
// the band of two binomial standard errors in which that share lies for a sound model.
func coverage(z []float64) (claimed, held []float64, chance band) {
	needed := make([]float64, len(z)) // the least level that holds each row
	for i := range z {
		needed[i] = 100 * math.Erf(math.Abs(z[i])/math.Sqrt2)
	}
	slices.Sort(needed)
	n := float64(len(z))
	claimed = floats.Span(make([]float64, 201), 0, 100)
	for _, level := range claimed {
		inside, _ := slices.BinarySearch(needed, math.Nextafter(level, 200))
		half := 2 * math.Sqrt(level*(100-level)/n)
		held, chance.low, chance.high = append(held, 100*float64(inside)/n), append(chance.low, level-half), append(chance.high, level+half)
	}
	return claimed, held, chance
}
