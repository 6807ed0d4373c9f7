package model

import (
	"slices"
	"testing"
)

func TestManyParametersMakeAFitOfFewRowsCostly(t *testing.T) {
	column := each(200, func(i int) float64 { return float64(i) })
	spec := Spec{Kernel: "rbf + matern32 + rq + periodic"}
	narrow, wide := FitCost(spec, table(column, column)), FitCost(spec, table(column, slices.Repeat([][]float64{column}, 100)...))
	if wide.Seconds < 100*narrow.Seconds || wide.Bytes < 10*narrow.Bytes {
		t.Errorf("one input is thought to take %+v, and a hundred %+v", narrow, wide)
	}
}
