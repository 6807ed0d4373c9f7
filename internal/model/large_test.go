package model

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/large"
)

func withEachApproximation(t *testing.T, test func(t *testing.T, method string)) {
	for _, method := range []string{large.Inducing, large.Vecchia} {
		t.Run(method, func(t *testing.T) { test(t, method) })
	}
}

func rowsOf(data gp.Data, from, to int) gp.Data { return data.Pick(indices(to)[from:]) }

// everything lists all that a model says about some rows, and about its own.
func everything(t *testing.T, m *Model, x gp.Rows) map[string][]float64 {
	p, few := predict(t, m, x, Outputs...), predict(t, m, x.Slice(0, 2))
	d, samples := must(m.Diagnostics(t.Context(), 0))(t), must(m.Sample(t.Context(), Draw{X: x, Count: 2, Of: "y"}))(t)
	return map[string][]float64{
		"fit": {m.fitted.Report.NLML, m.fitted.PriorMean}, "mean": p.Mean, "var_f": p.VarF, "var_f of few": few.VarF, "cov_y": p.CovY.Values,
		"gradient": p.Gradient.Values, "components": slices.Concat(p.Components[0].Mean, p.Components[1].VarF),
		"left out": slices.Concat(d.Mean, d.VarY), "samples": samples.Values,
	}
}

func requireSame(t *testing.T, got, want *Model, tolerance float64) {
	t.Helper()
	x := surface(30, 9).X
	wanted := everything(t, want, x)
	for what, values := range everything(t, got, x) {
		requireNear(t, what, values, wanted[what], tolerance)
	}
}

func TestApproximationsAreExactAtFullSize(t *testing.T) {
	const kernel = "matern32(variance=1, lengthscale=[0.3, 0.8]) + linear(variance=0.5, offset=0)"
	plain, positive, uneven := surface(130, 1), surface(130, 1), surface(130, 1)
	positive.Y, uneven.Noise = each(130, func(i int) float64 { return math.Exp(plain.Y[i]) }), each(130, func(i int) float64 { return 0.01 * float64(1+i%7) })
	withEachApproximation(t, func(t *testing.T, method string) {
		for _, c := range []struct {
			Spec
			data gp.Data
		}{
			{Spec{Kernel: kernel, NoiseVariance: new(0.01)}, plain},
			{Spec{Kernel: kernel, NoiseVariance: new(0.01), Transform: logTransform}, positive},
			{Spec{Kernel: kernel, PriorMean: new(0.5)}, uneven},
		} {
			want := fit(t, c.Spec, c.data)
			c.Method = method
			requireSame(t, fit(t, c.Spec, c.data), want, 1e-5)
		}
	})
}

func TestAppendedApproximationsMatchTheExactGPAndRestore(t *testing.T) {
	data, spec := surface(200, 2), Spec{Kernel: "matern12(variance=1, lengthscale=0.1) + constant(variance=1)", NoiseVariance: new(0.01)}
	want := fit(t, spec, data)
	withEachApproximation(t, func(t *testing.T, method string) {
		spec.Method = method
		m := fit(t, spec, rowsOf(data, 0, 50))
		for _, to := range []int{51, 72, 200} {
			m = must(m.Append(t.Context(), spec, rowsOf(data, m.data.Len(), to)))(t)
		}
		requireSame(t, m, want, 1e-5)
		requireSame(t, must(Restore(t.Context(), m.fitted, data))(t), m, 1e-9)
	})
}

func TestAppendsFarBeyondTheFitAreLearned(t *testing.T) {
	data := curve(6000, 120, 0.1, math.Sin)
	for _, spec := range []Spec{{Method: large.Inducing}, {InducingPoints: 150}, {Neighbors: 48}} {
		spec.Kernel, spec.NoiseVariance = "rbf(variance=1, lengthscale=2)", new(0.01)
		m := fit(t, spec, rowsOf(data, 0, 1000))
		for _, to := range []int{1001, 1100, 6000} {
			m = must(m.Append(t.Context(), spec, rowsOf(data, m.data.Len(), to)))(t)
			last := data.X.Row(to - 20)[0]
			requireNear(t, m.fitted.Method, predict(t, m, line(last)).Mean, []float64{math.Sin(last)}, 0.08)
		}
		restored := must(Restore(t.Context(), m.fitted, data))(t)
		requireNear(t, "restored", predict(t, restored, line(3, 77, 125)).VarF, predict(t, m, line(3, 77, 125)).VarF, 1e-9)
	}
}

func TestARareRowGetsAnInducingPoint(t *testing.T) {
	data := curve(100_000, 6, 0.1, math.Sin)
	data.X.Values[777], data.Y[777] = 50, 3
	m := fit(t, Spec{Method: large.Inducing, Kernel: "rbf(variance=1, lengthscale=2)", NoiseVariance: new(0.01)}, data)
	requireNear(t, "mean", predict(t, m, line(50)).Mean, []float64{3}, 0.05)
}

func TestAnExactModelOutgrowsItsMethod(t *testing.T) {
	data, spec := surface(grownExactRows+1, 3), Spec{Kernel: "rbf"}
	before := fit(t, spec, rowsOf(data, 0, 200))
	after := must(before.Append(t.Context(), spec, rowsOf(data, 200, data.Len())))(t)
	if f := after.fitted; f.Method != large.Inducing || f.Report.NLMLKind != "bound" || f.Kernel != before.fitted.Kernel {
		t.Errorf("got %s (%s) with %s", f.Method, f.Report.NLMLKind, f.Kernel)
	}
	if rmse := scoreOf(t, after, surface(500, 4)).RMSE; rmse > 0.055 {
		t.Errorf("the RMSE is %v with a noise of 0.05", rmse)
	}
	spec.Method = exactMethod
	_, err := before.Append(t.Context(), spec, surface(gp.MaxExactRows, 3))
	requireRefusal(t, err, "/method", "auto")
}

// ridges returns rows of a surface with detail at every scale, and little noise.
func ridges(n int, seed uint64) gp.Data {
	data, rng := surface(n, seed), rand.New(rand.NewPCG(1, 1))
	for range 100 {
		frequency, angle, phase := math.Exp(2+4*rng.Float64()), 7*rng.Float64(), 7*rng.Float64()
		for i := range data.Y {
			data.Y[i] += math.Sin(phase+frequency*(math.Cos(angle)*data.X.Row(i)[0]+math.Sin(angle)*data.X.Row(i)[1])) / math.Pow(frequency, 0.7)
		}
	}
	return data
}

func TestTheMethodSuitsTheData(t *testing.T) {
	for method, c := range map[string]struct {
		rows func(int, uint64) gp.Data
		rmse float64
	}{large.Inducing: {surface, 0.053}, large.Vecchia: {ridges, 0.2}} {
		data := c.rows(exactRows+1, 1)
		m := fit(t, Spec{}, data)
		if score := scoreOf(t, m, c.rows(1000, 2)); m.fitted.Method != method || score.RMSE > c.rmse || math.Abs(score.Coverage-0.95) > 0.03 {
			t.Errorf("got %s with %+v, want %s with an RMSE under %v", m.fitted.Method, score, method, c.rmse)
		}
		again := fit(t, Spec{Kernel: m.fitted.Kernel, NoiseVariance: &m.fitted.NoiseVariance}, data)
		requireNear(t, "posted back", predict(t, again, data.X.Slice(0, 9)).Mean, predict(t, m, data.X.Slice(0, 9)).Mean, 1e-9)
		if cost := RestoreCost(m.fitted, data.Len(), 2); cost.Bytes+data.Bytes() < m.Bytes() || FitCost(Spec{}, data).Bytes < cost.Bytes {
			t.Errorf("%s holds %d bytes, and is thought to take %d", method, m.Bytes(), cost.Bytes)
		}
	}
}

func TestApproximateFitsAreTheSameOnAnyWorkers(t *testing.T) {
	for _, spec := range []Spec{{InducingPoints: 40}, {Neighbors: 30}} {
		spec.Kernel = "matern32"
		on := func(workers int) Fitted {
			f := must(Fit(linalg.WithWorkers(t.Context(), workers), spec, surface(2500, 1), nil))(t).fitted
			f.Report.Seconds = 0
			return f
		}
		if one, three := on(1), on(3); !reflect.DeepEqual(one, three) || one.Neighbors != spec.Neighbors || len(one.Inducing) != spec.InducingPoints {
			t.Errorf("got %+v and %+v for %+v", one, three, spec)
		}
	}
}

func TestARowsPredictionIgnoresItsCompany(t *testing.T) {
	m := fit(t, Spec{Kernel: "matern12(variance=1, lengthscale=0.5)", NoiseVariance: new(0.01), Neighbors: 20}, ridges(6000, 1))
	x := surface(300, 2).X
	alone, joint := predict(t, m, x.Slice(299, 300)), predict(t, m, x, "mean", "cov_f")
	requireNear(t, "moments", []float64{joint.Mean[299], joint.CovF.Row(299)[299]}, slices.Concat(alone.Mean, alone.VarF), 1e-12)
	d := must(m.Diagnostics(t.Context(), 0))(t)
	if len(d.Rows) != gp.MaxLeftOutRows || len(d.Mean) != len(d.Rows) || d.RMSE > 0.25 {
		t.Errorf("diagnostics cover %d rows with an RMSE of %v", len(d.Rows), d.RMSE)
	}
}

func TestApproximateFitsStopWhenCancelled(t *testing.T) {
	withEachApproximation(t, func(t *testing.T, method string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		spec := Spec{Method: method, Kernel: "matern32(variance=1, lengthscale=0.3)"}
		if _, err := Fit(ctx, spec, surface(1100, 1), func(p Progress) {
			if p.NLML != nil {
				cancel()
			}
		}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestBadSizesAreRefused(t *testing.T) {
	data := surface(10, 1)
	requireRefusal(t, Check(Spec{Neighbors: -1}, data), "/neighbors", "from 1 to")
	requireRefusal(t, Check(Spec{InducingPoints: gp.MaxInducing + 1}, data), "/inducing_points", "from 1 to")
	requireRefusal(t, Check(Spec{Method: exactMethod, Neighbors: 5}, data), "/neighbors", "vecchia")
	requireRefusal(t, Check(Spec{InducingPoints: 5, Neighbors: 5}, data), "/neighbors", "inducing")
	requireRefusal(t, Check(Spec{Method: large.Inducing, NoiseVariance: new(0.0)}, data), "/method", "vecchia")
}
