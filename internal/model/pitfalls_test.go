package model

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
)

func TestUnitsChangeNothing(t *testing.T) {
	data, fresh := surface(250, 1), surface(20, 2).X
	convert := func(x gp.Rows) gp.Rows {
		return table(nil, each(x.Len(), func(i int) float64 { return 1.7e9 + 600*x.Row(i)[0] }), each(x.Len(), func(i int) float64 { return 1e-12 * x.Row(i)[1] })).X
	}
	want := predict(t, fit(t, Spec{}, data), fresh)
	for _, unit := range []struct{ gain, level float64 }{{1e20, 0}, {1e-20, 0}, {1, -1e9}} {
		moved := gp.Data{Inputs: data.Inputs, X: convert(data.X), Y: each(data.Len(), func(i int) float64 { return unit.gain*data.Y[i] + unit.level })}
		got := predict(t, fit(t, Spec{}, moved), convert(fresh))
		requireNear(t, "mean", each(20, func(i int) float64 { return (got.Mean[i] - unit.level) / unit.gain }), want.Mean, 1e-3)
		requireNear(t, "var_y", each(20, func(i int) float64 { return got.VarY[i] / unit.gain / unit.gain / want.VarY[i] }), slices.Repeat([]float64{1}, 20), 0.01)
	}
}

func TestFineDetailIsNotCalledNoise(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"alone":        func(x float64) float64 { return math.Sin(500 * x) },
		"on a big one": func(x float64) float64 { return 30*x*x + math.Sin(400*x) },
	} {
		if noise := fit(t, Spec{Kernel: "matern52"}, curve(800, 1, 0.05, f)).fitted.NoiseVariance; noise > 0.01 {
			t.Errorf("%s: noise variance %v, where the truth is 0.0025", name, noise)
		}
	}
}

func TestThePeriodIsFound(t *testing.T) {
	for _, period := range []float64{2.6, 5, 17.3, 90} {
		for name, shape := range map[string]func(angle float64) float64{
			"spiky":             func(angle float64) float64 { return math.Exp(2 * math.Cos(angle)) },
			"a narrow spike":    func(angle float64) float64 { return 5 * math.Exp(30*(math.Cos(angle)-1)) },
			"a louder harmonic": func(angle float64) float64 { return 0.6*math.Sin(angle) + math.Sin(2*angle) },
		} {
			if period < 5 && name != "spiky" {
				continue
			}
			data := curve(300, 299, 0.2, func(x float64) float64 { return 0.02*x + shape(2*math.Pi*x/period) })
			requireNear(t, name, fit(t, Spec{Kernel: "periodic + linear"}, data).fitted.Terms()[0]["period"].([]float64), []float64{period}, period/100)
		}
	}
}

func TestAWeekIsNotTakenForItsAlias(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 2))
		week := each(7, func(day int) float64 { return 2*math.Cos(2*math.Pi*float64(day)/7) + 3*rng.NormFloat64() })
		data := curve(140, 139, 0.3, func(x float64) float64 { return week[int(math.Round(x))%7] })
		for _, kernel := range []string{"periodic", automatic} {
			period, _ := fit(t, Spec{Kernel: kernel}, data).fitted.Terms()[0]["period"].([]float64)
			requireNear(t, kernel, period, []float64{7}, 0.02)
		}
	}
}

func TestTwoPeriodsAreFound(t *testing.T) {
	data := curve(500, 499, 0.2, func(x float64) float64 { return math.Sin(2*math.Pi*x/7) + 2*math.Sin(2*math.Pi*x/53) })
	terms := fit(t, Spec{Kernel: "periodic + periodic"}, data).fitted.Terms()
	requireNear(t, "periods", slices.Sorted(slices.Values(slices.Concat(terms[0]["period"].([]float64), terms[1]["period"].([]float64)))), []float64{7, 53}, 0.2)
}

func TestFewRowsGiveHonestIntervals(t *testing.T) {
	coverage := map[string]float64{}
	for seed := range uint64(40) {
		for _, hyperprior := range []string{automatic, none} {
			coverage[hyperprior] += scoreOf(t, fit(t, Spec{Hyperprior: hyperprior}, surface(8, seed)), surface(100, 99)).Coverage / 40
		}
	}
	if coverage[automatic] < 0.88 || coverage[none] > coverage[automatic]-0.1 {
		t.Errorf("coverage by hyperprior: %v", coverage)
	}
}

func TestDegenerateDataGivesAModelAndAWarning(t *testing.T) {
	good := surface(40, 1)
	a, b := good.X.Column(0), good.X.Column(1)
	for code, data := range map[string]gp.Data{
		"single_row":      table([]float64{5}, []float64{2}),
		"constant_target": table([]float64{0.3, 0.1 + 0.2, 0.3}, []float64{1, 2, 3}),
		"constant_input":  table(good.Y, a, b, slices.Repeat([]float64{1e9}, 40)),
		"duplicate_input": table(good.Y, a, b, each(40, func(i int) float64 { return 32 - 1.8*a[i] })),
		"repeated_rows":   good.Concat(good.Pick(indices(15))),
	} {
		m := fit(t, Spec{}, data)
		requireWarning(t, m, code)
		requireNear(t, code, predict(t, m, data.X).Mean, data.Y, 0.15)
	}
	m := fit(t, Spec{Kernel: "rbf(lengthscale=2..5) + white(variance=1..2)"}, good)
	requireWarning(t, m, "parameter_at_bound")
	if lengths := m.fitted.Terms()[0]["lengthscale"].([]float64); floats.Min(lengths) < 2 || floats.Max(lengths) > 5 || m.fitted.NoiseVariance < 1 {
		t.Errorf("out of bounds: %s with noise %v", m.fitted.Kernel, m.fitted.NoiseVariance)
	}
}

func TestAModelOfAConstantTakesOtherValuesOnlyByRefit(t *testing.T) {
	m := fit(t, Spec{}, table([]float64{7, 7, 7}, []float64{1, 2, 3}))
	m = must(m.Append(t.Context(), Spec{}, table([]float64{7}, []float64{4})))(t)
	_, err := m.Append(t.Context(), Spec{}, table([]float64{8}, []float64{5}))
	requireRefusal(t, err, "/refit", "refit true")
}

func TestCopiedRowsDoNotHideTheNoiseAndReplicatesTellIt(t *testing.T) {
	noisy := curve(60, 6, 0.5, math.Sin)
	requireNear(t, "copies", []float64{fit(t, Spec{}, noisy.Concat(noisy).Concat(noisy)).fitted.NoiseVariance}, []float64{0.25}, 0.1)

	rng, x := rand.New(rand.NewPCG(1, 1)), each(300, func(i int) float64 { return float64(i / 3) })
	rounded := table(each(300, func(i int) float64 { return math.Round(5*math.Sin(x[i]/9) + 0.4*rng.NormFloat64()) }), x)
	requireNear(t, "rounded replicates", []float64{fit(t, Spec{}, rounded).fitted.NoiseVariance}, []float64{0.16 + 1.0/12}, 0.05)
}

func TestZeroNoise(t *testing.T) {
	spec, data := Spec{NoiseVariance: new(0.0)}, curve(200, 3, 0, math.Sin)
	out := predict(t, fit(t, spec, data.Concat(data.Pick([]int{7}))), data.X)
	requireNear(t, "mean", out.Mean, data.Y, 1e-5)
	if floats.Min(out.VarF) < 0 || floats.Max(out.VarF) > 1e-8 {
		t.Errorf("variances from %v to %v", floats.Min(out.VarF), floats.Max(out.VarF))
	}
	requireRefusal(t, Check(spec, table([]float64{1, 2, 3}, []float64{0, 1, math.Copysign(0, -1)})), "/y/2", "zero noise")
	spec.Kernel = "rbf(on=x1)"
	requireRefusal(t, Check(spec, table([]float64{1, 2}, []float64{4, 4}, []float64{5, 6})), "/y/1", "zero noise")
}

func TestTheSameRequestGivesTheSameModel(t *testing.T) {
	data := surface(700, 3)
	one := must(Fit(linalg.WithWorkers(t.Context(), 1), Spec{}, data, nil))(t).fitted
	three := must(Fit(linalg.WithWorkers(t.Context(), 3), Spec{}, data, nil))(t).fitted
	if three.Report.Seconds = one.Report.Seconds; !reflect.DeepEqual(one, three) {
		t.Errorf("one worker: %+v\nthree: %+v", one, three)
	}
}
