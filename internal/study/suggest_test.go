package study

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat/distuv"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
)

func column(values ...float64) gp.Rows { return gp.Rows{Width: 1, Values: values} }

func fitLine(t *testing.T, spec model.Spec) *model.Model {
	data := gp.Data{Inputs: []gp.Input{{Name: "x", Type: gp.Number}}, X: column(1000, 1150, 1400, 1450, 1900), Y: []float64{3, 1.5, 2, 4, 2.5}}
	spec.Kernel = "rbf(variance=0.5, lengthscale=120)"
	return must(model.Fit(t.Context(), spec, data, nil))
}

// worth computes the acquisition from a model's public moments, by averaging over quantiles of f.
func worth(t *testing.T, m *model.Model, goal Goal, x gp.Rows) []float64 {
	const quantiles = 2000
	p := must(m.Predict(t.Context(), model.Query{X: x}))
	if goal == Explore {
		return p.VarF
	}
	best, gains := m.Data().Y[top(m.Data().Y, goal.sign(), 1)[0]], make([]float64, x.Len())
	for q := range quantiles {
		z := distuv.UnitNormal.Quantile((float64(q) + 0.5) / quantiles)
		for i, mean := range p.Mean {
			f := mean + z*math.Sqrt(p.VarF[i])
			if spread := math.Log1p(p.VarF[i] / (mean * mean)); m.Fitted().Transform == "log" {
				f = mean * math.Exp(z*math.Sqrt(spread)-spread/2)
			}
			gains[i] += max(goal.sign()*(f-best), 0) / quantiles
		}
	}
	return gains
}

func TestSuggestFindsTheMostWorthInYsUnits(t *testing.T) {
	grid := column(floats.Span(make([]float64, 201), 950, 1950)...)
	for _, transform := range []string{"none", "log"} {
		m := fitLine(t, model.Spec{NoiseVariance: new(0.0), Transform: transform})
		for _, goal := range []Goal{Minimize, Maximize, Explore} {
			want := worth(t, m, goal, grid)
			picked := must(Suggest(t.Context(), m, Query{Goal: goal, Candidates: grid, Count: 1}))
			if i := picked.Index[0]; picked.X.Values[0] != grid.Values[i] || want[i] < 0.999*floats.Max(want) || !scalar.EqualWithinRel(picked.Acquisition[0], want[i], 0.01) {
				t.Errorf("%s, %s: got %+v, want row %d and %g", transform, goal, picked, floats.MaxIdx(want), floats.Max(want))
			}
			found := must(Suggest(t.Context(), m, Query{Goal: goal, Bounds: [][2]float64{{950, 1950}}, Count: 1}))
			if found.Acquisition[0] < (1-1e-4)*picked.Acquisition[0] || math.Abs(found.X.Values[0]-picked.X.Values[0]) > 5 {
				t.Errorf("%s, %s: bounds gave %+v, and the grid %+v", transform, goal, found, picked)
			}
		}
	}
}

func TestABatchIsPendingRowsOneAtATime(t *testing.T) {
	m, grid := fitLine(t, model.Spec{NoiseVariance: new(1e-4)}), column(floats.Span(make([]float64, 401), 950, 1950)...)
	for _, goal := range []Goal{Minimize, Explore} {
		batch := must(Suggest(t.Context(), m, Query{Goal: goal, Candidates: grid, Count: 3}))
		rest := must(Suggest(t.Context(), m, Query{Goal: goal, Candidates: grid, Pending: batch.X.Slice(0, 1), Count: 2}))
		if !slices.Equal(rest.Index, batch.Index[1:]) || !floats.EqualApprox(rest.Acquisition, batch.Acquisition[1:], 1e-12) {
			t.Errorf("%s: the batch is %+v, and with its first row pending %+v", goal, batch, rest)
		}
		if math.Abs(batch.X.Values[0]-batch.X.Values[1]) < 20 {
			t.Errorf("%s: the batch crowds together: %v", goal, batch.X.Values)
		}
	}
	few := must(Suggest(t.Context(), m, Query{Goal: Explore, Candidates: column(1, 1, 1150, 2), Pending: column(2), Count: 4}))
	if !slices.Equal(few.Index, []int{0, 2}) {
		t.Errorf("got %v, want each row that is not pending once", few.Index)
	}
	_, err := Suggest(t.Context(), m, Query{Goal: Explore, Bounds: [][2]float64{{5, 5}}, Pending: column(5), Count: 1})
	_ = wantError(t, err, "space_exhausted", "")
}

func TestSuggestWorksOnEveryMethod(t *testing.T) {
	data := gp.Data{Inputs: cube(3).region().inputs(), X: gp.Rows{Width: 3}}
	data.Inputs[0].Name, data.Inputs[1].Name, data.Inputs[2] = "a", "b", gp.Input{Name: "c", Type: gp.Category, Levels: []string{"p", "q", "r"}}
	for i, trial := range scattered(300, 2, bowl) {
		level := float64(i % 3)
		data.X.Values, data.Y = append(data.X.Values, trial.Point[0], trial.Point[1], level), append(data.Y, trial.Value+math.Abs(level-1))
		data.Noise = append(data.Noise, 1e-4)
	}
	for _, method := range []string{"exact", "inducing", "vecchia"} {
		m := must(model.Fit(t.Context(), model.Spec{Kernel: "matern52(variance=1, lengthscale=1.5)", Method: method}, data, nil))
		q := Query{Goal: Minimize, Bounds: [][2]float64{{0, 1}, {0.35, 0.35}, {0, 2}}, Count: 2}
		s := must(Suggest(t.Context(), m, q))
		if x := s.X.Row(0); s.X.Len() != 2 || math.Abs(x[0]-0.3) > 0.05 || x[1] != 0.35 || x[2] != 1 || must(SuggestCost(m, q)).Seconds <= 0 {
			t.Errorf("%s gave %+v", method, s)
		}
	}
}
