package large

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
	"gpserver/internal/model/vecchia"
)

const testNoise = 0.1

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func problem(t *testing.T, n int) (gp.Data, *kernel.Kernel) {
	rng := rand.New(rand.NewPCG(1, 2))
	data := gp.Data{Inputs: []gp.Input{{Name: "a", Type: gp.Time}, {Name: "b", Type: gp.Number}}, X: gp.NewRows(n, 2)}
	for i := range n {
		a, b := 3*rng.NormFloat64(), rng.NormFloat64()
		copy(data.X.Row(i), []float64{a, b})
		data.Y = append(data.Y, 5+math.Sin(a)+b+0.3*rng.NormFloat64())
	}
	expr, err := kernel.Parse("matern32(variance~2, lengthscale~[1.5, 3]) + periodic(on=a, period~6) * linear(on=b, variance~0.3)")
	check(t, err)
	k, err := kernel.Bind(expr, data.Inputs, data.X)
	check(t, err)
	return data, k
}

// withEachLikelihood runs a test for both approximations of a size, with a fixed and a learned mean.
func withEachLikelihood(t *testing.T, data gp.Data, k *kernel.Kernel, size int, test func(t *testing.T, l learn.Likelihood, mean *float64)) {
	for name, mean := range map[string]*float64{"fixed mean": new(4.0), "learned mean": nil} {
		points, err := inducing.Select(t.Context(), k, data, gp.Assumptions{Noise: testNoise}, size, 0)
		check(t, err)
		t.Run("inducing with a "+name, func(t *testing.T) { test(t, inducing.NewLikelihood(data, mean, points), mean) })
		near, err := vecchia.NewLikelihood(t.Context(), k, data, mean, size, data.Len())
		check(t, err)
		t.Run("vecchia with a "+name, func(t *testing.T) { test(t, near, mean) })
	}
}

// evaluate returns the evidence with one logarithm moved.
func evaluate(t *testing.T, l learn.Likelihood, k *kernel.Kernel, moved int, step float64) gp.Evidence {
	values := append(k.Values(), testNoise)
	values[moved] *= math.Exp(step)
	evidence, err := l.Evaluate(t.Context(), k.With(values), values[len(values)-1])
	check(t, err)
	return evidence
}

func differentiate(t *testing.T, l learn.Likelihood, workers int) gp.Derivatives {
	d, err := l.Differentiate(linalg.WithWorkers(t.Context(), workers))
	check(t, err)
	return d
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	data, k := problem(t, 2500)
	withEachLikelihood(t, data, k, 31, func(t *testing.T, l learn.Likelihood, _ *float64) {
		evaluate(t, l, k, 0, 0)
		d := differentiate(t, l, 1)
		if !reflect.DeepEqual(d, differentiate(t, l, 3)) {
			t.Error("the derivatives depend on the number of workers")
		}
		for i := range d.Misfit {
			const step = 1e-5
			up, down := evaluate(t, l, k, i, step), evaluate(t, l, k, i, -step)
			want := []float64{(up.LogDet/2 + up.Slack - down.LogDet/2 - down.Slack) / (2 * step), (up.Quadratic - down.Quadratic) / (4 * step)}
			if got := []float64{d.Complexity[i], d.Misfit[i]}; !floats.EqualApprox(got, want, 1e-5) {
				t.Errorf("parameter %d: got %v, want %v", i, got, want)
			}
		}
	})
}

func TestLikelihoodsAreExactAtFullSize(t *testing.T) {
	data, k := problem(t, 110)
	withEachLikelihood(t, data, k, data.Len(), func(t *testing.T, l learn.Likelihood, mean *float64) {
		whole := exact.NewLikelihood(data, mean)
		if got, want := evaluate(t, l, k, 0, 0).NLML(1), evaluate(t, whole, k, 0, 0).NLML(1); math.Abs(got-want) > 1e-6 {
			t.Errorf("the NLML is %v, want %v", got, want)
		}
		got, want := differentiate(t, l, 2), differentiate(t, whole, 2)
		if !floats.EqualApprox(got.Complexity, want.Complexity, 1e-5) || !floats.EqualApprox(got.Misfit, want.Misfit, 1e-5) {
			t.Errorf("the derivatives are %v and %v, want %v and %v", got.Complexity, got.Misfit, want.Complexity, want.Misfit)
		}
		if _, sparse := l.(*inducing.Likelihood); sparse && mean != nil && !floats.EqualApprox(got.Information.Values, want.Information.Values, 1e-5) {
			t.Errorf("the information is %v, want %v", got.Information, want.Information)
		}
	})
}

func TestTheBoundFallsTowardsTheExactNLML(t *testing.T) {
	data, k := problem(t, 300)
	before, least := math.Inf(1), evaluate(t, exact.NewLikelihood(data, nil), k, 0, 0).NLML(1)
	for _, size := range []int{1, 23, 24, 25, 200} {
		points, err := inducing.Select(t.Context(), k, data, gp.Assumptions{Noise: testNoise}, size, 0)
		check(t, err)
		bound := evaluate(t, inducing.NewLikelihood(data, nil, points), k, 0, 0).NLML(1)
		if len(points) != size || bound > before || bound < least {
			t.Errorf("%d points of %d give %v, want it between %v and %v", len(points), size, bound, least, before)
		}
		before = bound
	}
}

func TestTheEndOfASeriesIsHeldOut(t *testing.T) {
	data, _ := problem(t, 4000)
	h := newHoldout(data)
	if latest := floats.Max(data.X.Column(0)); floats.Max(h.kept.X.Column(0)) > 0.7*latest || floats.Max(h.trials[1].X.Column(0)) != latest {
		t.Error("the latest rows are not among the blocks")
	}
	if share := float64(h.kept.Len()) / float64(data.Len()); share < 0.7 || share > 0.9 {
		t.Errorf("%.2f of the rows are kept", share)
	}
}
