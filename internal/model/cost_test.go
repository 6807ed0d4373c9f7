package model

import (
	"slices"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

func TestManyParametersMakeAFitOfFewRowsCostly(t *testing.T) {
	column := each(200, func(i int) float64 { return float64(i) })
	spec := Spec{Kernel: "rbf + matern32 + rq + matern12"}
	narrow, wide := FitCost(spec, table(column, column)), FitCost(spec, table(column, slices.Repeat([][]float64{column}, 100)...))
	if wide.Seconds < 100*narrow.Seconds || wide.Bytes < 10*narrow.Bytes {
		t.Errorf("one input is thought to take %+v, and a hundred %+v", narrow, wide)
	}
}

func TestAModelsSizeIncludesItsLevels(t *testing.T) {
	const long = 100_000
	data := table([]float64{1, 2}, []float64{0, 1})
	data.Inputs[0].Type, data.Inputs[0].Levels = gp.Category, []string{strings.Repeat("a", long), strings.Repeat("b", long)}
	if bytes := fit(t, Spec{Kernel: "rbf"}, data).Bytes(); bytes < 2*long {
		t.Errorf("a model with %d bytes of levels is thought to hold %d", 2*long, bytes)
	}
}
